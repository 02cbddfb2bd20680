"""Lambda-Max beside its peers. `peers.txt` says how to install those.

    benchmarks/.peers/bin/python benchmarks/lambda_max.py

pyDecision's fuzzy AHP is Buckley's geometric mean, a cheaper method, and stops at 15 criteria.
"""

import numpy as np
from panels import simulate
from pyDecision.algorithm import fuzzy_ahp_method
from timing import best_of, print_table

from elicitation.ahp import lambda_max

SIZES = [(10, 1), (10, 50), (5, 5_000), (10, 5_000), (15, 5_000), (50, 500)]  # criteria, matrices


def by_eig(matrices: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eig(np.moveaxis(matrices, -1, 0))
    principal = values.real.argmax(axis=-1)[..., None, None]
    found = np.take_along_axis(vectors.real, principal, axis=-1)[..., 0]
    low, middle, high = found / found.sum(axis=-1, keepdims=True)
    K_l, K_u = (middle / low).min(-1, keepdims=True), (middle / high).max(-1, keepdims=True)
    return np.stack([K_l * low, middle, K_u * high], axis=-1)


def measure(n: int, count: int) -> list[object]:
    rng = np.random.default_rng(n)
    matrices = simulate(rng.normal(0, 0.7, n), count, rng)
    repeats = 200 if count < 100 else 5
    ours, weights = best_of(repeats, lambda: lambda_max(matrices))
    eig, expected = best_of(repeats, lambda: by_eig(matrices))
    np.testing.assert_allclose(weights, expected, rtol=1e-9)
    against_peer = "–"
    if n <= 15:
        lists = matrices.tolist()
        peer, _ = best_of(repeats, lambda: [fuzzy_ahp_method(matrix) for matrix in lists])
        against_peer = f"{peer / ours:.1f}×"
    return [n, f"{count:,}", f"{ours * 1e3:.2f} ms", f"{eig / ours:.1f}×", against_peer]


if __name__ == "__main__":
    header = ["Criteria", "Matrices", "fuzzyweb", "Against batched `eig`", "Against pyDecision"]
    print_table(header, (measure(*size) for size in SIZES))
