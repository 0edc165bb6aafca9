"""The list of animate nouns, from WordNet's files of persons, groups and animals."""

import re
from pathlib import Path

from opinionkit.files import replacing
from opinionkit.training.corpora.files import archived

_CREDIT = (
    "# Nouns for persons, groups and animals, derived from Open English WordNet (CC BY 4.0) and Princeton WordNet."
)


def write_animate_nouns(data: Path, output: Path) -> None:
    """Writes the one-word nouns, one a line, after a line of credit."""
    nouns = {
        noun
        for _, text in archived(data / "lexicons/wordnet-animate.tar.gz", "*.yaml")
        for members in re.findall(r"^  members:\n((?:  - .*\n)+)", text, re.MULTILINE)
        for noun in re.findall(r"^  - ([a-z-]+)$", members, re.MULTILINE)
    }
    with replacing(output) as scratch:
        scratch.write_text("\n".join([_CREDIT, *sorted(nouns)]) + "\n")
