"""Rough sets: from a table to its approximations, reducts and rules."""
