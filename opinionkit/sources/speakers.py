"""Who may have spoken each direct quotation, and the features by which a ranker chooses among them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from opinionkit.records.model import Offsets, Regions
from opinionkit.records.tree import NOMINAL, Forest, Node
from opinionkit.sources.names.coreference import Coreference
from opinionkit.sources.names.entities import Entity
from opinionkit.sources.names.words import SPEECH_VERBS, is_speaking
from opinionkit.sources.quotations import SPEAKER_LABEL, quotation_form
from opinionkit.sources.ranker import Features
from opinionkit.syntax.pronouns import FEMININE, FIRST_PERSON, MASCULINE, SECOND_PERSON

_CHARACTERS_BACK, _CHARACTERS_ON = 1500, 400
_MOST_BEFORE, _MOST_AFTER = 10, 5
_LINE_BREAKS = re.compile(r"\n\s*\n|(?<=[.!?\"\u201d])[ \r]*\n|<(?:br|p)\b", re.IGNORECASE)
_END_OF_SIGNATURE = re.compile(r"[\n\"\u201c]")
_SIGNED = re.compile(r"[\s.,]*(?:--?|[\u2013\u2014\u2015~]|&[mn]dash;)\s*")


class SpeakerCandidates:
    """The words of one text that stand outside its quotations and could head a speaker."""

    def __init__(self, text: str, forest: Forest, quotations: Sequence[Offsets], coreference: Coreference) -> None:
        self._text, self._forest, self._coreference = text, forest, coreference
        self._quoted = Regions((each["start"], each["end"]) for each in quotations)
        self._quotation_starts = [each["start"] for each in quotations]
        self._line_breaks = [match.start() for match in _LINE_BREAKS.finditer(text)]
        self._nodes = [
            node
            for index in range(len(forest.sentences))
            for node in forest.tree(index)
            if node.upos in NOMINAL and self._could_speak(node) and not self._quoted.hold(node.start)
        ]
        self._starts = [node.start for node in self._nodes]
        self._speakers = {coreference.entity(node) for node in self._nodes if is_speaking(node)} - {None}

    def _could_speak(self, node: Node) -> bool:
        if node.relation in ("flat", "compound", "appos", "expl") or node.deprel == "nmod:desc":
            return False
        if node.form in FIRST_PERSON or node.form in SECOND_PERSON:
            return is_speaking(node)
        if node.relation == "nsubj":
            return node.antecedent() is node
        return self._coreference.entity(node) is not None or node.marker() == "according to"

    def _is_someone(self, node: Node) -> bool:
        entity = self._coreference.entity(node)
        is_reporting = is_speaking(node) or node.marker() == "according to"
        return is_reporting or node.form in MASCULINE | FEMININE or (entity is not None and entity.kind != "other")

    def label(self, quotation: Offsets) -> Node | None:
        """The name before the colon in a turn of a transcript: `"REED: We hate it."`."""
        label = SPEAKER_LABEL.match(self._text, quotation["start"])
        return self._forest.head({"start": label.start(1), "end": label.end(1)}) if label else None

    def sign_off(self, quotation: Offsets) -> Node | None:
        """The name after the dash in `"..." - Mayor Ilse Brandt`."""
        dash = _SIGNED.match(self._text, quotation["end"])
        if not dash or not self._text[dash.end() : dash.end() + 1].isupper():
            return None
        line = _END_OF_SIGNATURE.split(self._text[dash.end() : dash.end() + 150], 1)[0]
        nodes = self._forest.nodes({"start": dash.end(), "end": dash.end() + len(line)})
        # A dash before a clause is only a pause.
        names = [node for node in nodes if node.upos == "PROPN" and self._coreference.entity(node)]
        if not names or any(node.upos in ("VERB", "AUX") and node.word["text"].islower() for node in nodes[:6]):
            return None
        entities = [(self._coreference.entity(node), node) for node in names[:6]]
        return next((node for entity, node in entities if entity and entity.kind == "person"), names[0])

    def near(self, quotation: Offsets, previous: Node | None) -> list[Node]:
        """The candidates for a quotation, the speaker of the `previous` one among them."""
        middle = bisect_left(self._starts, quotation["start"])
        first = max(bisect_left(self._starts, quotation["start"] - _CHARACTERS_BACK), middle - _MOST_BEFORE)
        after = min(bisect_left(self._starts, quotation["end"] + _CHARACTERS_ON), middle + _MOST_AFTER)
        own = [self._forest.tree(self._forest.sentence_at(edge)) for edge in (quotation["start"], quotation["end"] - 1)]
        # A report or a sign can be quoted too, but only in so many words.
        nodes = [
            node
            for node in self._nodes[first:after]
            if node.sentence is own[0] or node.sentence is own[1] or self._is_someone(node)
        ]
        return nodes if previous is None or previous in nodes else [previous, *nodes]

    def features(self, quotation: Offsets, candidates: Sequence[Node], previous: Node | None) -> Features:
        """A row for each candidate, and a last one for having no speaker in the text."""
        form = quotation_form(self._text, quotation)
        shape = f"{form.is_speech},{form.opening!r},{form.ending}"
        inside = self._forest.nodes(quotation)
        head = self._forest.head(quotation)
        above = {node: i for i, node in enumerate(head.ancestors())} if head else {}
        subjects = [node.start for node in candidates if node.relation == "nsubj"]
        speaking = [node.start for node in candidates if is_speaking(node)]
        last_speaker = previous and (self._coreference.entity(previous) or previous)
        mentioned = {self._coreference.entity(node) for node in inside[:60] if node.upos == "PROPN"} - {None}
        is_personal = any(node.form in FIRST_PERSON for node in inside[:60])
        rows = []
        for node in candidates:
            entity, verb = self._coreference.entity(node), node.parent
            place, low, high = self._place(node, quotation)
            role = node.deprel if node.relation != "obl" else f"obl {node.marker()}"
            act = "speech" if verb and verb.lemma in SPEECH_VERBS else "other"
            complement = verb and ",".join(sorted({kid.relation for kid in verb.kids("obj", "ccomp", "xcomp")}))
            nearer = [min(2, sum(low < start < high for start in each)) for each in (subjects, speaking)]
            quotes = min(2, bisect_left(self._quotation_starts, high) - bisect_right(self._quotation_starts, low))
            is_last = "same" if node is previous else (entity or node) is last_speaker
            kind = _kind(node, entity)
            link = f"{min(above[verb], 2)}" if verb in above else "below" if verb and verb.parent is head else "apart"
            rows.append(
                [
                    f"place={place},{shape}",
                    f"place,role={place},{role},{act},{form.is_speech}",
                    f"place,clause={place},{node.relation},{verb and verb.deprel},{form.is_speech}",
                    f"place,speech={place},{is_speaking(node)},{nearer[1]},{shape}",
                    f"place,complement={place},{is_speaking(node)},{complement}",
                    f"place,nearer={place},{node.relation == 'nsubj'},{nearer},{form.is_speech}",
                    f"place,quotes={place},{quotes},{is_last},{form.is_speech}",
                    f"place,last={place},{is_last},{nearer[1]},{form.opening!r}",
                    f"place,gap={place},{(high - low).bit_length()}",
                    f"place,kind={place},{kind},{form.is_speech}",
                    f"place,end={place},{node.relation},{node.sentence[-1].form == ':'},{node.sentence[-1].upos}",
                    f"link={link},{node.relation},{act},{form.is_speech}",
                    f"verb={node.relation},{verb and verb.lemma}",
                    f"verb,link={node.relation},{verb and verb.lemma},{link != 'apart'}",
                    f"word={node.lemma if node.upos != 'PROPN' else kind}",
                    f"kind={kind},{role}",
                    f"personal={kind},{is_personal}",
                    f"speaks={entity in self._speakers},{is_speaking(node)}",
                    f"mentioned={entity in mentioned}",
                ]
            )
        capitals = sum(word[0].isupper() for word in form.words) > len(form.words) * 0.6
        word_before = self._text[max(0, quotation["start"] - 20) : quotation["start"]].lower().split()[-1:]
        nobody = [
            f"nobody={shape}",
            f"nobody,length={len(form.words).bit_length()},{capitals}",
            f"nobody,personal={is_personal},{form.is_speech}",
            f"nobody,before={word_before}",
            f"nobody,head={head and head.upos},{head and head.deprel},{form.is_speech}",
        ]
        return [*rows, nobody]

    def _place(self, node: Node, quotation: Offsets) -> tuple[str, int, int]:
        """Where a word stands from a quotation, in words, and the stretch of text between the two."""
        is_before = node.start < quotation["start"]
        low, high = (node.end, quotation["start"]) if is_before else (quotation["end"], node.start)
        lines = bisect_left(self._line_breaks, high) - bisect_left(self._line_breaks, low)
        first, last = self._forest.sentence_at(low - 1), self._forest.sentence_at(high)
        sentences = sum(1 for _ in zip(range(3), self._narration(first, last), strict=False))
        same = "same" if first == last else sentences
        return f"{'before' if is_before else 'after'},{min(lines, 2)},{same}", low, high

    def _narration(self, first: int, last: int) -> Iterator[int]:
        """The sentences between two that are not wholly quoted."""
        for index in range(first + 1, min(last, first + 20)):
            sentence = self._forest.sentences[index]
            if not (self._quoted.hold(sentence["start"]) and self._quoted.hold(sentence["end"] - 1)):
                yield index


def _kind(node: Node, entity: Entity | None) -> str:
    return f"{node.upos},{entity and entity.kind},{entity and entity.is_named}"
