"""Sentences to opinions, their targets and concessions."""
