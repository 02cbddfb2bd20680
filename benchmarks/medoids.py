"""k-medoids from a data frame, beside R's `daisy` and FasterPAM. `peers.txt` says how to install R.

benchmarks/.peers/bin/python benchmarks/medoids.py
"""

from functools import partial

from mixed_clustering import generated
from timing import best_of, in_r, print_table

from analysis.methods import KMedoids, warm_up


def race(rows: int, k: int) -> list[object]:
    table = generated(rows)
    theirs, their_cost = in_r("pam.R", table, k)
    line: list[object] = [f"{rows:,}, k = {k}", f"{theirs * 1e3:,.0f} ms"]
    for starts in 1, 10:
        model = KMedoids(k, n_init=starts, random_state=0)
        ours, _ = best_of(3, partial(model.fit, table))
        assert abs(model.cost_ / their_cost - 1) < 0.02  # each finds a local minimum
        line += [f"{theirs / ours:.1f}×", f"{model.cost_ / their_cost - 1:+.2%}"]
    return line


if __name__ == "__main__":
    warm_up()
    header = ["Rows", "R", "One start", "Its cost", "Ten starts", "Their cost"]
    print_table(header, (race(*size) for size in [(500, 3), (2_000, 4), (3_000, 4), (3_000, 20)]))
