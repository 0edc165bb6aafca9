"""Opinions to their holders."""
