"""Fuzzy association rules: items, the frequent sets of them, and the rules within those."""
