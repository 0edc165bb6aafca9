"""Running a corpus's converter, by name."""

import csv
from collections.abc import Callable
from pathlib import Path

from opinionkit.errors import InputError
from opinionkit.training.converters import sides, spans
from opinionkit.training.converters.published import Converted

CONVERTERS: dict[str, Callable[[Path], Converted]] = {
    "debates": sides.debates,
    "motions": sides.motions,
    "vast": sides.vast,
    "ibm-arguments": sides.ibm_arguments,
    "ibm-claims": sides.ibm_claims,
    "perspectrum": sides.perspectrum,
    "iam": sides.iam,
    "tweets": sides.tweets,
    "compsent": sides.compsent,
    "kpa": sides.key_points,
    "mt-csd": sides.mt_csd,
    "triplets": spans.triplets,
    "mams": spans.mams,
    "newsmtsc": spans.newsmtsc,
    "polnear": spans.polnear,
}


def converted(corpus: str, path: Path) -> Converted:
    """The records of one published file. An InputError says when it is not laid out as that corpus is."""
    try:
        yield from CONVERTERS[corpus](path)
    except (LookupError, ValueError, TypeError, SyntaxError, csv.Error) as error:
        cause = f"a missing field or unknown label: {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not a published file of {corpus} ({cause}); docs/data.md names those") from error
