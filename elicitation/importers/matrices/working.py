"""Telling answers from the working around them: normalised copies, pooled matrices and the like."""

import re
from collections.abc import Callable, Hashable, Iterable
from itertools import combinations

import numpy as np

from elicitation.importers.matrices.block import Block, Cell
from elicitation.importers.reading import UNANSWERED, Reading, Source

# These only tip the balance, where the numbers leave it open.
POOLED = re.compile(
    r"geo|mean|average|aggreg|agreg|combin|consolid|pooled|gro?up|gabung|rata|promedio|m[eé]dia|ortalama|"
    r"综合|平均",
    re.I,
)
PERSON = re.compile(
    r"(?i:expert|respond|respons|pakar|ahli|uzman|especialista|evaluator|judge|participant|decision.?maker|"
    r"decisor|entrevistad|encuestad|interviewee|informan|narasumber|专家|專家|전문가)|^(?:[PER]|DM) ?\d+$"
)


def grouped[Key: Hashable](blocks: Iterable[Block], key: Callable[[Block], Key]) -> dict[Key, list[Block]]:
    """Those that are still taken for answers."""
    groups: dict[Key, list[Block]] = {}
    for block in blocks:
        if block.is_used:
            groups.setdefault(key(block), []).append(block)
    return groups


def is_a_persons(block: Block) -> bool:
    """Whether its nearest words say that it is one respondent's."""
    texts = [*block.captions[:3], block.sheet.name]
    return any(PERSON.search(text) for text in texts) and not any(POOLED.search(text) for text in texts[:2])


def set_aside(reading: Reading, source: Source) -> None:
    blocks = reading.blocks
    for block in blocks:
        block.ignored_as = _on_its_face(block)
    for alike in grouped(blocks, lambda block: (block.file, block.sheet, block.subject)).values():
        _join_bounds(alike)
    for alike in grouped(blocks, lambda block: (block.file, block.subject)).values():
        _drop_crisp_twins(alike)
        for block in alike:
            if not block.has_own_names and (twin := first_twin(block, alike)):
                block.ignored_as = f"a copy of {twin.key}"
    lopsided = [
        block for block in blocks if block.is_used and "use" not in block.correction and _is_lopsided(block)
    ]
    if lopsided:
        text = (
            f"In {lopsided[0].key}, the cells below the diagonal are not the reciprocals of those above it."
        )
        choices = {
            "upper": "Read only those above",
            "lower": "Read only those below",
            "ignore": "It holds no judgements",
        }
        reply = reading.ask(source, "not-reciprocal", text, choices)
        for block in lopsided:
            _keep_triangle(block, reply)


def first_twin(block: Block, alike: list[Block]) -> Block | None:
    """An earlier block with the same answers."""
    earlier = (other for other in alike[: alike.index(block)] if other.is_used)
    return next((other for other in earlier if _are_close(block.in_order_of(other), other.matrix)), None)


def drop_pooled(alike: list[Block]) -> None:
    """Among blocks about the same items: those that are a mean of the rest."""
    if len(alike) < 2:
        return
    logs = {block: np.log(block.in_order_of(alike[0])[..., 1]) for block in alike}
    exact = [block for block in alike if _is_on_a_scale(block)]
    for block in reversed(alike):
        others = [logs[other] for other in alike if other is not block and other.is_used]
        says_so = any(POOLED.search(text) for text in (*block.captions[:2], block.sheet.name))
        if len(others) < 2 or (is_a_persons(block) and not says_so and block in exact):
            continue
        differ = np.nanmax(np.ptp(others, axis=0)) > 0.01
        means = [np.exp(np.mean(others, axis=0)), np.mean(np.exp(others), axis=0)]
        upper = np.triu_indices(len(block.names), 1)
        is_mean = any(_are_close(np.exp(logs[block][upper]), mean[upper]) for mean in means)
        is_odd_one_out = block not in exact and len(exact) >= max(2, len(alike) - 2)
        rest_say_so = all(
            any(POOLED.search(text) for text in (*other.captions[:2], other.sheet.name)) for other in alike
        )
        if (is_mean and differ and len(block.names) > 2) or is_odd_one_out or (says_so and not rest_say_so):
            block.ignored_as = "a pooled matrix"
        if len(alike) > 50 and block.is_used:  # a large panel's pooled matrix comes last, or says so
            break


def _on_its_face(block: Block) -> str:
    middles = block.values[..., 1]
    diagonal = np.diag(middles)
    written = np.array(
        [bool(block.cells.get((i, i), Cell("", "")).text.strip("-–—")) for i in range(len(middles))]
    )
    if np.sum(written & (diagonal != 1)) > max(len(middles) / 3, 1):
        return "working, since its diagonal is not 1"
    unread = [at for at, cell in block.cells.items() if cell.text.strip("-–—") and np.isnan(middles[at])]
    if not written.any() and len(unread) > max(len(middles) / 3, 1):
        return "working, since it holds other numbers"
    answers = (cell.text.casefold() for (i, j), cell in block.cells.items() if i != j)
    return "empty" if UNANSWERED.issuperset(answers) else ""


def _join_bounds(alike: list[Block]) -> None:
    """Three matrices of the lower, middle and upper values are one of triangles."""
    for trio in zip(alike, alike[1:], alike[2:], strict=False):
        low, middle, high = (block.values[..., 1] for block in trio)
        is_trio = all(block.is_used and not block.is_fuzzy for block in trio) and np.any(low < high)
        if is_trio and np.all((low <= middle) & (middle <= high)) and np.allclose(low * high.T, 1, atol=0.1):
            joined = trio[1]
            joined.cells = {
                at: cell._replace(text="; ".join(block.cells[at].text for block in trio))
                for at, cell in joined.cells.items()
            }
            joined.values = np.stack([low, middle, high], axis=-1)
            del joined.matrix
            trio[0].ignored_as, trio[2].ignored_as = (
                f"the {b} values of {joined.key}" for b in ("lower", "upper")
            )


def _drop_crisp_twins(alike: list[Block]) -> None:
    """A thesis often gives a matrix in plain numbers, and again with a triangle for each number."""
    fuzzy = [block for block in alike if block.is_fuzzy]
    for crisp in (block for block in alike if not block.is_fuzzy):
        for twin in fuzzy:
            pairs = np.log([crisp.matrix[..., 1].ravel(), twin.in_order_of(crisp)[..., 1].ravel()]).round(1)
            pairs = pairs[:, np.argsort(pairs[0] + pairs[1] / 100)]
            keeps_order = np.all(np.diff(pairs[1]) >= -0.11) and np.all(
                np.sign(pairs[0]) * np.sign(pairs[1]) >= 0
            )
            if keeps_order and pairs[1].any():
                crisp.ignored_as = f"{twin.key} in plain numbers"
                twin.captions += crisp.captions if twin.sheet is crisp.sheet else []
                fuzzy.remove(twin)
                break


def _is_lopsided(block: Block) -> bool:
    middles = block.values[..., 1]
    products = np.array([middles[i, j] * middles[j, i] for i, j in combinations(range(len(middles)), 2)])
    misses = np.abs(products - 1) > 0.25
    return bool(misses.sum() >= 2 and misses.sum() > 0.4 * np.sum(~np.isnan(products)))


def _keep_triangle(block: Block, which: str) -> None:
    if which not in ("upper", "lower"):
        block.ignored_as = "not reciprocal"
        return
    for i, j in [at for at in block.cells if (at[0] > at[1]) == (which == "upper") and at[0] != at[1]]:
        del block.cells[i, j]
        block.values[i, j] = np.nan
    vars(block).pop("matrix", None)


def _is_on_a_scale(block: Block) -> bool:
    """Whether each answer is a whole number or a half, or a reciprocal of one, as people give them."""
    middles = block.matrix[..., 1][~np.isnan(block.matrix[..., 1])]
    strengths = 2 * np.maximum(middles, 1 / middles)
    return bool(np.mean(np.abs(strengths / strengths.round() - 1) < 0.012) > 0.9)


def _are_close(first: np.ndarray, second: np.ndarray) -> bool:
    return np.allclose(first, second, rtol=0.02, atol=0.011, equal_nan=True)
