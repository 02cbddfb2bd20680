"""Clusters cut from a tree of merges: hierarchical clustering, and rough-set indiscernibility."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from analysis.methods.clustering.exemplars import MAX_ROWS, SimilarityClusterer
from analysis.methods.common.steps import OnStep, ignore
from analysis.methods.similarity import Similarity
from fuzzyweb.errors import Refusal, check_choice

LINKAGES = ("average", "complete", "single", "ward")
LEAVES = 30


class Hierarchical(SimilarityClusterer):
    """Merge the two nearest clusters again and again, by SciPy's `linkage`.

    Beside those of `SimilarityClusterer`, it has:

    linkage : "average", "complete", "single" or "ward".
    threshold : if given, every merge below this distance is made, and `n_clusters` is ignored.
    tree_ : SciPy's linkage matrix, over the rows fitted.
    n_clusters_, threshold_ : where the tree was cut.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        similarity: Similarity | None = None,
        linkage: str = "average",
        threshold: float | None = None,
        max_rows: int = MAX_ROWS,
        random_state: Any = None,
    ):
        self.n_clusters = n_clusters
        self.similarity = similarity
        self.linkage = linkage
        self.threshold = threshold
        self.max_rows = max_rows
        self.random_state = random_state

    def fit_distances(self, D: np.ndarray, on_step: OnStep = ignore) -> Self:
        self.tree_ = self.grow(D)
        on_step()
        self.labels_, pieces = self._labels(D, self.tree_)
        self.n_clusters_ = int(self.labels_.max()) + 1
        between = float(_bounds(self.tree_, pieces).mean())
        self.threshold_ = between if self.threshold is None else float(self.threshold)
        self.exemplars_ = _condensed(D, self.labels_)
        self.exemplar_labels_ = self.labels_[self.exemplars_]
        return self

    def labellings(self, D: np.ndarray, ks: Sequence[int], on_step: OnStep) -> list[np.ndarray]:
        on_step()
        tree = self.grow(D)
        return [cut(tree, k) for k in ks]

    def grow(self, D: np.ndarray) -> np.ndarray:
        """The linkage matrix of the (n, n) distances."""
        self._check_parameters()
        return hierarchy.linkage(squareform(D, checks=False), self.linkage)

    def count(self, tree: np.ndarray) -> int:
        """The number of clusters to cut from the tree."""
        if self.threshold is None:
            return self.n_clusters
        return 1 + int((tree[:, 2] >= self.threshold).sum())

    def _labels(self, D: np.ndarray, tree: np.ndarray) -> tuple[np.ndarray, int]:
        """With the number of pieces that the tree was cut into."""
        k = self.count(tree)
        return cut(tree, k), k

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("linkage", self.linkage, LINKAGES)
        limit = self.threshold
        if limit is not None and not (isinstance(limit, Real) and 0 < limit < np.inf):
            raise Refusal("The threshold must be a number above 0.", "threshold")


class Indiscernibility(Hierarchical):
    """Rough-set clustering, reconstructed from its source's prose.

    Rows closer than a threshold are indiscernible: by weighted Euclidean + Hamming distance, unless
    a `similarity` is given. The clusters are the classes of that relation's transitive closure,
    which is single linkage. The first rows to part from the rest are outliers, so with no `threshold`
    it is lowered until there are `n_clusters` large classes. The other rows then join the nearest.

    set_aside_ : how many of the rows fitted were such outliers.
    """

    linkage, aggregation = "single", "euclidean-hamming"

    def __init__(
        self,
        n_clusters: int = 2,
        similarity: Similarity | None = None,
        threshold: float | None = None,
        max_rows: int = MAX_ROWS,
        random_state: Any = None,
    ):
        self.n_clusters = n_clusters
        self.similarity = similarity
        self.threshold = threshold
        self.max_rows = max_rows
        self.random_state = random_state

    def labellings(self, D: np.ndarray, ks: Sequence[int], on_step: OnStep) -> list[np.ndarray]:
        on_step()
        tree = self.grow(D)
        return [
            _around_cores(D, cut(tree, pieces), k)
            for k, pieces in zip(ks, _pieces_for(tree, ks), strict=True)
        ]

    def _labels(self, D: np.ndarray, tree: np.ndarray) -> tuple[np.ndarray, int]:
        self.set_aside_, k = 0, self.n_clusters
        if self.threshold:
            return super()._labels(D, tree)
        [pieces] = _pieces_for(tree, [k])
        classes = cut(tree, pieces)
        self.set_aside_ = int(np.sort(np.bincount(classes))[:-k].sum())
        return _around_cores(D, classes, k), pieces


def cut(tree: np.ndarray, k: int) -> np.ndarray:
    """The labels before the last k − 1 merges: exactly k clusters, even where heights tie."""
    in_turn = tree.copy()
    in_turn[:, 2] = np.arange(1, len(tree) + 1)
    return hierarchy.fcluster(in_turn, len(tree) + 1 - k, "distance").astype(int) - 1


def possible_counts(tree: np.ndarray) -> np.ndarray:
    """The numbers of clusters that some threshold gives, in order."""
    rises = np.diff(tree[:, 2], prepend=0, append=np.inf) > 1e-12
    return 1 + np.flatnonzero(rises[::-1])


def threshold_for(tree: np.ndarray, k: int) -> float:
    """The greatest threshold that leaves k clusters or more, for k ≥ 2."""
    return float(_bounds(tree, k)[1])


def dendrogram(model: Hierarchical, numbers: np.ndarray) -> dict[str, Any]:
    """The top of a fitted tree, ready to draw. `numbers` gives each cluster's number."""
    tree, rows = model.tree_, len(model.labels_)
    shown = min(max(LEAVES, model.n_clusters_), rows)
    drawn = hierarchy.dendrogram(tree, shown, "lastp", no_plot=True)
    leaves = []
    for place, node in enumerate(drawn["leaves"]):
        size = 1 if node < rows else int(tree[node - rows, 3])
        while node >= rows:
            node = int(tree[node - rows, 0])
        cluster = int(numbers[model.labels_[node]])
        leaves.append({"x": 10.0 * place + 5, "size": size, "cluster": cluster})  # SciPy's spacing
    corners = np.array([drawn["icoord"], drawn["dcoord"]]).tolist()
    links = [{"x": x, "y": y} for x, y in zip(*corners, strict=True)]
    return {"links": links, "leaves": leaves, "cut": model.threshold_}


def _pieces_for(tree: np.ndarray, ks: Sequence[int]) -> list[int]:
    """For each k, the fewest pieces that a threshold gives in which the kth largest is large enough.

    That is a third of an even share, or else as large as it ever gets.
    """
    n, possible = len(tree) + 1, possible_counts(tree)
    sizes, alive = np.append(np.ones(n), tree[:, 3]).tolist(), [1.0] * n
    kth = np.zeros((n + 1, len(ks)))  # by the number of pieces
    kth[n] = 1
    for merge, (left, right, _, size) in enumerate(tree.tolist()):
        for child in left, right:
            del alive[bisect_left(alive, sizes[int(child)])]
        insort(alive, size)
        kth[len(alive)] = [alive[-k] if k <= n - merge - 1 else 0 for k in ks]
    found = []
    for k, own in zip(ks, kth[possible].T, strict=True):
        enough = min(own.max(), max(n // (3 * k), 1))
        found.append(int(possible[np.argmax(own >= enough)]) if enough else k)
    return found


def _around_cores(D: np.ndarray, classes: np.ndarray, k: int) -> np.ndarray:
    """The k largest classes are the clusters. Any other row joins the nearest, by its mean distance."""
    sizes = np.bincount(classes)
    cores = np.sort(np.argsort(-sizes, kind="stable")[:k])
    members = classes[:, None] == cores
    return np.where(
        members.any(axis=1), members.argmax(axis=1), (D @ (members / sizes[cores])).argmin(axis=1)
    )


def _bounds(tree: np.ndarray, k: int) -> np.ndarray:
    """The heights of the last merge made and the first not made, at k clusters."""
    heights = np.concatenate([[0], tree[:, 2], [tree[-1, 2] + 1]])
    return heights[len(tree) + 1 - k :][:2]


def _condensed(D: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Few rows, whose nearest gives every row its own label (Hart 1968).

    Each cluster begins with its medoid. The row that is most misplaced joins them, until none is.
    """
    own, other = np.full(len(D), np.inf), np.full(len(D), np.inf)
    kept = np.zeros(len(D), dtype=bool)

    def keep(row: int) -> None:
        same, kept[row] = labels == labels[row], True
        np.minimum(own, D[row], out=own, where=same)
        np.minimum(other, D[row], out=other, where=~same)

    for cluster in np.unique(labels):
        members = np.flatnonzero(labels == cluster)
        keep(members[D[np.ix_(members, members)].sum(axis=1).argmin()])
    while (error := np.where(kept, -np.inf, own - other)).max() > -1e-9:
        keep(int(error.argmax()))
    return np.flatnonzero(kept)
