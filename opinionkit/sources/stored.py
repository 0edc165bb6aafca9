"""Named arrays as one `.npz` model file."""

import zipfile
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinionkit.errors import ModelError
from opinionkit.files import MODELS, FilePath, replacing

FORMAT_VERSION = 1
type Arrays = dict[str, NDArray[Any]]


def load_arrays(kind: str, path: FilePath | None, names: Iterable[str], optional: Iterable[str] = ()) -> Arrays:
    """The named arrays of a model file of this kind, or of the shipped one for None. `optional` ones may be absent."""
    path = path or MODELS / f"{kind}.npz"
    try:
        with np.load(path, allow_pickle=False) as saved:
            ModelError.check_header(
                path, kind, FORMAT_VERSION, {name: saved[name].item() for name in ("kind", "version")}
            )
            return {name: saved[name] for name in [*names, *filter(saved.__contains__, optional)]}
    except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError.unreadable(path, kind) from error


def save_arrays(kind: str, path: FilePath, arrays: Mapping[str, Any]) -> None:
    """Writes the arrays with the kind and the format's version. The file is replaced only when the new one is whole."""
    with replacing(path) as scratch, scratch.open("wb") as stream:
        np.savez_compressed(stream, kind=kind, version=FORMAT_VERSION, **arrays)
