"""The typed record, its spans and trees, and ways to read and write it."""
