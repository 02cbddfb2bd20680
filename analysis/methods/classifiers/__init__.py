"""Classifiers that explain themselves, and the one way in which all are evaluated."""
