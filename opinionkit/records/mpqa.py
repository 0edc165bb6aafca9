"""The MPQA 2.0 corpus as records, one for each sentence, in the setting of Deng and Wiebe (2016)."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from opinionkit.errors import InputError
from opinionkit.files import FilePath, read_archive
from opinionkit.records.model import SIGNS, Opinion, Polarity, Record, Source, opinion_at, phrase_at

DOCUMENT_LIST = "doclist.mpqaOriginalSubset"
DEVELOPMENT_DOCUMENTS = 135
FOLDS = 10
_EXPRESSIONS = {"GATE_direct-subjective", "GATE_expressive-subjectivity"}
_ANNOTATION = re.compile(r"\d+\s+(\d{1,9}),(\d{1,9})\s+\S+\s+(\S+)(.*)", re.ASCII)
_ATTRIBUTE = re.compile(r'(?<![\w-])([\w-]+)\s*=\s*"([^"]*)"')


@dataclass
class _Annotation:
    start: int
    end: int
    kind: str
    attributes: dict[str, str]

    def identity(self, attribute: str) -> str:
        """The last id of a nested source."""
        return "".join(self.attributes.get(attribute, "").lower().split()).strip(",").rpartition(",")[2]


def _annotations(content: bytes, name: str) -> Iterator[_Annotation]:
    for number, line in enumerate(content.decode("utf-8-sig", "replace").split("\n"), 1):
        if match := _ANNOTATION.match(line.strip()):
            yield _Annotation(int(match[1]), int(match[2]), match[3], dict(_ATTRIBUTE.findall(match[4])))
        elif line.strip() and not line.startswith("#"):
            raise InputError(f"{name}:{number}: not an MPQA annotation (id, start,end, type, name, attributes)")


def _decoded(content: bytes) -> str:
    return content.decode(errors="replace")


def _sentence_record(content: bytes, sentence: _Annotation, annotations: list[_Annotation]) -> Record:
    text = _decoded(content[sentence.start : sentence.end])

    def located(annotation: _Annotation) -> tuple[int, int]:
        # The corpus counts bytes, and some of its spans take in a space.
        start, end = (len(_decoded(content[sentence.start : edge])) for edge in (annotation.start, annotation.end))
        return end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())

    inside = [(*located(each), each) for each in annotations if sentence.start <= each.start < each.end <= sentence.end]
    inside = sorted((item for item in inside if item[0] < item[1]), key=lambda item: item[:2])
    opinions: list[Opinion] = []
    for start, end, expression in inside:
        holder = expression.identity("nested-source")
        if expression.kind not in _EXPRESSIONS or "implicit" in expression.attributes or holder in ("", "implicit"):
            continue
        agents = [
            phrase_at(text, first, last)
            for first, last, agent in inside
            if agent.kind == "GATE_agent" and holder in (agent.identity("id"), agent.identity("nested-source"))
        ]
        agents.sort(key=lambda agent: abs(agent["start"] - start))
        if sources := [Source(kind="writer")] if holder == "w" else agents:
            polarity = expression.attributes.get("polarity", "").removeprefix("uncertain-")
            known = cast(Polarity, polarity if polarity in SIGNS else "neutral")
            opinions.append(
                opinion_at(text, start, end) | {"polarity": known, "source": sources[0], "sources": sources}
            )
    given = [opinion_at(text, opinion["start"], opinion["end"]) for opinion in opinions]
    return {"text": text, "opinions": given, "gold": {"opinions": opinions}}


def _corpus_reader(corpus: Path) -> Callable[[str], bytes]:
    """Reads files by their name in the corpus, from its folder, its archive, or a folder above either."""
    if listed := next(corpus.rglob(DOCUMENT_LIST), None):
        return lambda name: (listed.parent / name).read_bytes()
    for archive in [corpus] if corpus.is_file() else sorted(corpus.glob("*.t*gz")):
        files = read_archive(archive)
        for name in files:
            if name.endswith(DOCUMENT_LIST):
                root = name.removesuffix(DOCUMENT_LIST)
                return {path.removeprefix(root): content for path, content in files.items()}.__getitem__
    raise InputError(f"{corpus}: no {DOCUMENT_LIST} in it; name the folder or the archive of MPQA 2.0")


def read_mpqa(corpus: FilePath) -> Iterator[Record]:
    """A record for each sentence. `fold` is "dev" for the first 135 documents, and 0 to 9 in turn for the rest."""
    try:
        read = _corpus_reader(Path(corpus))
        for index, document in enumerate(read(DOCUMENT_LIST).decode("utf-8-sig", "replace").replace("\0", "").split()):
            names = (f"man_anns/{document}/{name}" for name in ("gatesentences.mpqa.2.0", "gateman.mpqa.lre.2.0"))
            sentences, annotations = (list(_annotations(read(name), name)) for name in names)
            content = read(f"docs/{document}")
            fold = "dev" if index < DEVELOPMENT_DOCUMENTS else (index - DEVELOPMENT_DOCUMENTS) % FOLDS
            for number, sentence in enumerate(sorted(sentences, key=lambda sentence: sentence.start)):
                place: dict[str, Any] = {"id": f"{document}:{number}", "document": document, "fold": fold}
                yield cast(Record, place | dict(_sentence_record(content, sentence, annotations)))
    except (OSError, KeyError) as error:
        raise InputError(f"{corpus}: the corpus is incomplete or damaged: {error}") from error
