"""Dropping fields from a line of JSON before it is decoded, since building a parse's words is most of that work."""

from collections.abc import Collection

import msgspec

_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])


def without_fields(content: bytes, names: Collection[str]) -> bytes:
    """A JSON object less some fields, the others' values byte for byte. Anything else is returned as it is."""
    try:
        fields = _FIELDS.decode(content)
    except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
        return content
    return msgspec.json.encode({name: value for name, value in fields.items() if name not in names})
