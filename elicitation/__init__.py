"""Asking a panel of experts: studies, criteria, experts and their judgements."""
