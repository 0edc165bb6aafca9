"""One thin module a tool, on one shared runtime."""
