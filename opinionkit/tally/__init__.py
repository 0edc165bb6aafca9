"""Counting: the tables that op-tally writes and op-report shows."""
