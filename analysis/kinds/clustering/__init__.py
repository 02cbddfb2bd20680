"""Groups among a dataset's rows."""

from analysis.kinds.clustering.assign import predict
from analysis.kinds.clustering.compute import compute
from analysis.kinds.clustering.params import ClusteringParams, freeze
from analysis.kinds.clustering.report import report
from analysis.kinds.clustering.traits import with_cluster_names
from analysis.kinds.kind import Kind

CLUSTERING = Kind(
    question="Find groups",
    summary="Cluster the rows on the columns that matter, and see whether the groups are real.",
    params=ClusteringParams,
    freeze=freeze,
    compute=compute,
    report=report,
    name_rows=with_cluster_names,
    predict=predict,
    links={
        "rename-clusters": "Name the clusters",
        "predict": "Assign new rows",
        "compare-runs": "Compare with another run",
    },
)
