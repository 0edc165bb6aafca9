"""The parser's training sentences: UD English EWT with PropBank's agents, and WikiGold's named entities."""

import re
from dataclasses import dataclass
from pathlib import Path

from opinionkit.records.conllu import read_conllu
from opinionkit.records.model import Word
from opinionkit.training.corpora.files import archived


@dataclass
class GoldSentence:
    """A sentence of a treebank, and which of its labels are known."""

    words: list[Word]
    spaces: list[bool]
    """Whether a space follows each word."""
    opens_paragraph: bool
    has_syntax: bool = True
    has_agents: bool = False


def _agent_spans(rows: list[list[str]]) -> dict[int, range]:
    """For each predicate with an ARG0, the words of that argument."""
    spans = {}
    for column in zip(*(row[8:] for row in rows), strict=False):
        predicate = next((i for i, cell in enumerate(column) if cell.startswith("(V*")), None)
        first = next((i for i, cell in enumerate(column) if cell.startswith("(ARG0*")), None)
        if predicate is not None and first is not None:
            spans[predicate] = range(first, next(i for i in range(first, len(column)) if ")" in column[i]) + 1)
    return spans


def _add_agents(sentence: GoldSentence, rows: list[list[str]]) -> None:
    words = sentence.words
    sentence.has_agents = len(rows) == len(words)
    if sentence.has_agents:
        for predicate, span in _agent_spans(rows).items():
            words[predicate]["agent"] = 1 + next(i for i in span if words[i]["head"] - 1 not in span)


def ewt_documents(data: Path) -> list[list[GoldSentence]]:
    """The sentences of each of EWT's training documents, with PropBank's agents where they align."""
    roles = {
        Path(name).name.split(".xml")[0]: [[row.split() for row in block.split("\n")] for block in _blocks(text)]
        for name, text in archived(data / "syntax/propbank-ewt.tar.gz", "*.gold_skel")
    }
    documents = []
    for name, conllu in archived(data / "syntax/ud-ewt.tar.gz", "*/train.conllu"):
        for record in read_conllu(conllu.split("\n"), name):
            text = record["text"]
            document = [
                GoldSentence(
                    sentence["words"],
                    [text[word["end"] : word["end"] + 1].isspace() for word in sentence["words"]],
                    text[sentence["start"] - 1] == "\n",
                )
                for sentence in record["sentences"]
            ]
            for sentence, rows in zip(document, roles.get(record["id"].split("-", 1)[1], []), strict=False):
                _add_agents(sentence, rows)
            documents.append(document)
    return documents


def _blocks(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text.strip())


def wikigold_sentences(data: Path) -> list[GoldSentence]:
    """WikiGold's sentences, which have entities and no syntax."""
    sentences = []
    for _, text in archived(data / "syntax/wikigold.tar.gz", "*.conll.txt"):
        for block in _blocks(text):
            rows = [row.split() for row in block.split("\n") if not row.startswith("-DOCSTART-")]
            words = [
                Word(text=form, start=0, end=0, lemma="", upos="", head=0, deprel="", entity=tag[2:])
                for form, tag in rows
            ]
            spaces = [row[0] not in {".", ",", ")", "'s", ";", ":"} for row in rows[1:]] + [True]
            if words:
                sentences.append(GoldSentence(words, spaces, opens_paragraph=True, has_syntax=False))
    return sentences
