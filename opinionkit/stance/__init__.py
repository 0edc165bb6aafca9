"""Opinions to a side."""
