"""The recipe for the parser: word and sentence boundaries, tags, lemmas, trees, agents and entities in one pass."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from opinionkit.neural.inputs import DISTANCE_BUCKETS, DISTANCES, Window, word_window
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.records.markup import plain
from opinionkit.syntax.bundled import JOINED, NEW_SENTENCE, NEW_WORD
from opinionkit.syntax.lemmas import edit_between, known_key
from opinionkit.syntax.tokens import SHAPES, tokens
from opinionkit.training.corpora.treebank import GoldSentence, ewt_documents, wikigold_sentences
from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.export import export
from opinionkit.training.loop import IGNORED, PairHead, fit, seeded, summed_loss
from opinionkit.training.pruning import prune_units

BASE = "minilm"
LEMMA_EDITS = 40
ENTITIES = ["", "PER", "ORG", "LOC", "MISC"]
LABEL_WIDTH = 96
KEPT_UNITS = 640
_TAGS = ("boundary", "upos", "edit", "entity")


@dataclass
class Example:
    """A passage as the encoder reads it, with its labels."""

    window: Window
    labels: dict[str, list[int]]
    """A label for each token. `head` and `agent` are tokens, the token itself standing for the root or for none."""


def _sloppy_text(sentences: Sequence[GoldSentence], rng: random.Random) -> tuple[str, dict[tuple[int, int], int]]:
    """The sentences as someone in a hurry might type them, and where each (sentence, word) that remains starts."""
    lower, no_stops, no_apostrophes = (rng.random() < rate for rate in (0.12, 0.08, 0.15))
    text, starts = "", {}
    for s, sentence in enumerate(sentences):
        for w, word in enumerate(sentence.words):
            form, is_last = plain(word["text"]), w == len(sentence.words) - 1
            if no_apostrophes and form.lower() == "n't":
                form = form.replace("'", "")
            if not (no_stops and is_last and w and form == "."):
                starts[s, w] = len(text)
                text += form.lower() if lower else form
            text += " " if sentence.spaces[w] or is_last else ""
    return text, starts


def _example(sentences: Sequence[GoldSentence], names: dict[str, list[str]], rng: random.Random) -> Example:
    text, starts = _sloppy_text(sentences, rng)
    found = tokens(text, 0, len(text))
    window = word_window(vocabulary(BASE), [token.spelling for token in found], [token.shape for token in found])
    count = len(window.positions)
    token_at = {token.start: i for i, token in enumerate(found[:count])}
    token_of = {place: token_at[start] for place, start in starts.items() if start in token_at}
    labels = {name: [IGNORED] * count for name in (*_TAGS, "head", "deprel", "agent")}
    if sentences[0].has_syntax:
        labels["boundary"] = [JOINED] * count
    for (s, w), token in token_of.items():
        word = sentences[s].words[w]
        if not sentences[s].has_syntax:
            labels["entity"][token] = names["entity"].index(word["entity"])
            continue
        if word["upos"] not in {"PROPN", "NOUN", "ADJ", "X", "NUM"} and word["text"].islower():
            # Shows the entity head some forum text, at words that are surely no names.
            labels["entity"][token] = 0 if rng.random() < 0.2 else IGNORED
        labels["boundary"][token] = NEW_WORD if w else NEW_SENTENCE
        labels["upos"][token] = names["upos"].index(word["upos"])
        if (edit := edit_between(word["text"], word["lemma"])) in names["edit"]:
            labels["edit"][token] = names["edit"].index(edit)
        labels["head"][token] = token_of.get((s, word["head"] - 1), IGNORED) if word["head"] else token
        if word["head"] and labels["head"][token] != IGNORED:
            labels["deprel"][token] = names["deprel"].index(word["deprel"])
        if sentences[s].has_agents:
            labels["agent"][token] = token_of.get((s, word["agent"] - 1), IGNORED) if "agent" in word else token
    return Example(window, labels)


def _passages(document: Sequence[GoldSentence], rng: random.Random) -> Iterator[list[GoldSentence]]:
    """Runs of sentences, cut differently in each epoch. Some run on over a paragraph's end, as pasted text does."""
    passage: list[GoldSentence] = []
    for sentence in document:
        is_full = sum(len(other.words) for other in [*passage, sentence]) > rng.uniform(30, 110)
        if passage and (is_full or (sentence.opens_paragraph and rng.random() < 0.6)):
            yield passage
            passage = []
        passage.append(sentence)
    yield passage


class ParserModel(nn.Module):
    """The encoder, with heads for each token's tags, its head word, its relation and its agent."""

    def __init__(self, names: dict[str, list[str]]) -> None:
        super().__init__()
        outputs = {"boundary": 3} | {name: len(names[name]) for name in _TAGS[1:]}
        outputs |= {"head_from": 128, "head_to": 128, "agent_from": 32, "agent_to": 32}
        outputs |= {"deprel_from": LABEL_WIDTH, "deprel_to": LABEL_WIDTH}
        self.encoder = Encoder(BASE, outputs, SHAPES, piece_dropout=0.05)
        self.head_distance = nn.Parameter(torch.zeros(DISTANCES))
        self.agent_distance = nn.Parameter(torch.zeros(DISTANCES))
        self.deprel = PairHead(LABEL_WIDTH, len(names["deprel"]))

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The loss of a batch."""
        outputs = self.encoder([example.window for example in batch])
        labels = {name: padded([example.labels[name] for example in batch], IGNORED) for name in batch[0].labels}
        count = labels["head"].shape[1]
        buckets = torch.from_numpy(DISTANCE_BUCKETS[:count, :count])
        not_words = torch.where(labels["upos"] == IGNORED, -1e4, 0.0)[:, None, :]
        weights = {"boundary": 2.0, "upos": 0.5, "edit": 0.3, "entity": 0.3}
        loss = torch.stack(
            [weight * summed_loss(outputs[name], labels[name]) for name, weight in weights.items()]
        ).sum()
        for name, distance, weight in (("head", self.head_distance, 1.0), ("agent", self.agent_distance, 0.4)):
            source, destination = outputs[f"{name}_from"], outputs[f"{name}_to"]
            scores = source @ destination.mT / source.shape[-1] ** 0.5 + distance[buckets] + not_words
            loss = loss + weight * summed_loss(scores, labels[name])
        heads = labels["head"].clamp(min=0)
        at_heads = outputs["deprel_to"][torch.arange(len(batch))[:, None], heads]
        relations = self.deprel(outputs["deprel_from"], at_heads, buckets[torch.arange(count), heads])
        return (loss + summed_loss(relations, labels["deprel"])) / 500


def train_parser(data: Path, output: Path, seed: int, epochs: int = 12) -> None:
    """Train the parser, prune it, train it further, and write it."""
    rng = seeded(seed)
    documents, entity_sentences = ewt_documents(data), wikigold_sentences(data)
    words = [word for document in documents for sentence in document for word in sentence.words]
    edits = Counter(edit_between(form, lemma) for form, lemma in sorted({(w["text"], w["lemma"]) for w in words}))
    names = {
        "upos": sorted({word["upos"] for word in words}),
        "deprel": sorted({word["deprel"] for word in words} - {"root"}),
        "edit": [edit for edit, _ in edits.most_common(LEMMA_EDITS)],
        "entity": ENTITIES,
    }
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    for word in words:
        if word["upos"] not in {"NUM", "X", "SYM", "PUNCT", "PROPN"} and word["lemma"] != "_":
            lemmas[known_key(plain(word["text"]), word["upos"])][word["lemma"]] += 1

    def epoch_examples() -> list[Example]:
        passages = [passage for document in documents for passage in _passages(document, rng)]
        passages += [[sentence] for sentence in entity_sentences if rng.random() < 0.3]
        return [_example(passage, names, rng) for passage in passages]

    model = ParserModel(names)
    fit(model, epoch_examples, rng, epochs=epochs, rate=3e-4, head_rate=2e-3, batch_pieces=700)
    prune_units(model.encoder, [example.window for example in rng.choices(epoch_examples(), k=300)], KEPT_UNITS)
    fit(model, epoch_examples, rng, epochs=max(1, epochs // 4), rate=2.5e-4, head_rate=6e-4, batch_pieces=700)
    known = {key: counts.most_common(1)[0][0] for key, counts in lemmas.items()}
    export(model, output, "parser", {"names": names, "lemmas": known})
