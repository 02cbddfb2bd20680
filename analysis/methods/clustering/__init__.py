"""Clustering: fuzzy c-means, and what is needed to judge and describe its result."""
