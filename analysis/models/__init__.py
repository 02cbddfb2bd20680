from analysis.models.dataset import Dataset
from analysis.models.run import Run

__all__ = ["Dataset", "Run"]
