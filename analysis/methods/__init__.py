"""The methods of analysis. They take arrays and data frames, and import no Django."""

from analysis.methods.clustering.cmeans import FuzzyCMeans
from analysis.methods.clustering.describe import profiles
from analysis.methods.clustering.job import Clustering, find_clusters
from analysis.methods.clustering.kernel import warm_up
from analysis.methods.clustering.silhouette import fuzzy_silhouette, silhouette_values
from analysis.methods.clustering.validity import (
    compare_with_labels,
    partition_coefficient,
    partition_entropy,
    xie_beni,
)
from analysis.methods.encoding import Encoder

__all__ = [
    "Clustering",
    "Encoder",
    "FuzzyCMeans",
    "compare_with_labels",
    "find_clusters",
    "fuzzy_silhouette",
    "partition_coefficient",
    "partition_entropy",
    "profiles",
    "silhouette_values",
    "warm_up",
    "xie_beni",
]
