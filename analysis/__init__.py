"""Datasets, the runs that compute on a study, and their reports."""
