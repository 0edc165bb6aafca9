"""The recipes behind the shipped models. Only op-train imports them."""
