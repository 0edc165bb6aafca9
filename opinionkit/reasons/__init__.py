"""The reasons that each side gives."""
