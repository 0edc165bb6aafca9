"""The reader: a cross-encoder that reads a post beside a question about its topics."""
