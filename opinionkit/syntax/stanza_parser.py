"""Stanza as the parser, writing the same sentences as the shipped one."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from opinionkit.errors import ModelError
from opinionkit.files import FilePath
from opinionkit.neural.runtime import disable_hub_telemetry
from opinionkit.records.markup import PlainText
from opinionkit.records.model import Sentence, Word
from opinionkit.records.stage import usable_cores
from opinionkit.syntax.tokens import paragraphs

_PROCESSORS = "tokenize,mwt,pos,lemma,depparse"
# Stanza's parser takes memory by the square of a sentence's length.
_LONGEST_PARAGRAPH = 3000


def _pipeline(folder: FilePath | None) -> Any:
    disable_hub_telemetry()
    try:
        import stanza
    except ImportError as error:
        raise ModelError(
            "Stanza is not installed; install opinionkit with its extra: pip install '.[stanza]'"
        ) from error
    from stanza.resources.common import DEFAULT_MODEL_DIR

    folder = Path(folder or DEFAULT_MODEL_DIR)
    settings = {"lang": "en", "dir": str(folder), "processors": _PROCESSORS, "logging_level": "CRITICAL"}
    try:
        return stanza.Pipeline(**settings, download_method=None)
    except FileNotFoundError:
        pass
    except Exception as error:  # Stanza passes on whatever PyTorch or pickle raise
        raise ModelError(f"Stanza cannot load its English models from {folder}: {error}") from error
    try:
        return stanza.Pipeline(**settings, download_method=stanza.DownloadMethod.REUSE_RESOURCES)
    except Exception as error:
        raise ModelError(
            f"Stanza's English models are not in {folder} and could not be downloaded ({type(error).__name__}); "
            "fetch them with stanza.download('en') where there is a network, and name their folder with --model"
        ) from error


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    for start, end in paragraphs(text):
        while end - start > _LONGEST_PARAGRAPH:
            limit = start + _LONGEST_PARAGRAPH
            cut = next((at + 1 for mark in (". ", " ") if (at := text.rfind(mark, start + 1, limit)) > 0), limit)
            yield start, cut
            start = cut
        yield start, end


def _words(sentence: Any, text: str, shown: PlainText, offset: int) -> list[Word]:
    words = []
    for token in sentence.tokens:
        spells_token = "".join(word.text for word in token.words) == token.text
        first = offset + token.start_char
        for word in token.words:
            # Stanza may give no offsets to the words that it splits from one token.
            last = first + len(word.text) if spells_token and len(token.words) > 1 else offset + token.end_char
            start, end = shown.original_span(first, last)
            lemma = word.lemma or word.text
            words.append(
                Word(
                    text=text[start:end],
                    start=start,
                    end=end,
                    lemma=lemma,
                    upos=word.upos,
                    head=word.head,
                    deprel=word.deprel,
                )
            )
            first = last if spells_token else first
    return words


class StanzaParser:
    """Call it on texts to get the sentences of each. `folder` holds Stanza's models, or is None for its default."""

    def __init__(self, folder: FilePath | None, threads: int | None) -> None:
        self._pipeline = _pipeline(folder)
        import torch

        torch.set_num_threads(threads or usable_cores())

    def __call__(self, texts: Sequence[str]) -> list[list[Sentence]]:
        shown = [PlainText(text) for text in texts]
        blocks = [
            (index, start, each.text[start:end])
            for index, each in enumerate(shown)
            for start, end in _blocks(each.text)
            if each.text[start:end].strip()
        ]
        documents = self._pipeline.bulk_process([block for _, _, block in blocks]) if blocks else []
        parsed: list[list[Sentence]] = [[] for _ in texts]
        for (index, offset, _), document in zip(blocks, documents, strict=True):
            for sentence in document.sentences:
                words = _words(sentence, texts[index], shown[index], offset)
                parsed[index].append({"start": words[0]["start"], "end": words[-1]["end"], "words": words})
        return parsed
