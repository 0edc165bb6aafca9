"""Users' text made safe for a terminal."""

# Control codes, and the marks that reorder the text around them.
_UNSAFE = [*range(32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)]
_REPLACEMENTS = dict.fromkeys(_UNSAFE, "\ufffd") | dict.fromkeys(map(ord, "\t\n\r\x85\u2028\u2029"), " ")


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else text.translate(_REPLACEMENTS)
