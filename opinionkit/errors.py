"""The errors that users can cause and mend. Each message names the cause and, where there is one, the remedy."""

from collections.abc import Mapping
from typing import Self


class OpinionkitError(Exception):
    """Base of every error that a tool reports in one line."""


class InputError(OpinionkitError):
    """A file or a setting cannot be used."""


class RecordError(InputError):
    """One record cannot be used; the others can."""


class ModelError(OpinionkitError):
    """A model is missing, damaged or of the wrong kind."""

    @classmethod
    def unreadable(cls, path: object, kind: str) -> Self:
        """The error for a model file that cannot be loaded."""
        return cls(f"{path}: the {kind} model is missing or damaged; reinstall opinionkit, or train the model again")

    @classmethod
    def check_header(cls, path: object, kind: str, version: int, header: Mapping[str, object]) -> None:
        """Raise this error unless a model's header has this kind and format version."""
        if header.get("kind") != kind:
            raise cls(f"{path}: this is no {kind} model")
        if header.get("version") != version:
            raise cls(f"{path}: model format {header.get('version')} is unknown to this release; upgrade opinionkit")
