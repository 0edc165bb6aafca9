"""The corpora that the recipes learn from, and how each is split."""
