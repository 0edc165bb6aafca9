"""Deciding the posts of a debate together, by their authors and replies."""
