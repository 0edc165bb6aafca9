"""Reads a text from first to last, and links each name, description and pronoun to an entity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opinionkit.opinions.gender import CLEAR_GENDER
from opinionkit.records.model import Regions
from opinionkit.records.tree import Forest, Node
from opinionkit.sources.names.descriptions import Descriptions, describes_person, describes_someone, is_plural
from opinionkit.sources.names.entities import Entity, named_entities
from opinionkit.sources.names.proper import name_head, proper_name
from opinionkit.sources.names.words import ORGANISATION_NOUNS, is_speaking
from opinionkit.syntax.pronouns import FEMININE, MASCULINE, NEUTER, THIRD_PERSON_PLURAL

_THIRD_PERSON = MASCULINE | FEMININE | NEUTER | THIRD_PERSON_PLURAL
_SALIENCE = {"nsubj": 2.0, "obl:agent": 1.8, "obj": 1.2, "iobj": 1.0, "nmod:poss": 1.0, "root": 2.0, "compound": 0.2}
_MAIN_SUBJECT, _OTHER_SALIENCE = 3.0, 0.8
_SENTENCES_BACK = 6
_MENTIONS_BACK = 80
# When the two likeliest antecedents are closer than this, the text leaves it open.
_LEAST_MARGIN = 0.2


class _Mention(NamedTuple):
    node: Node
    entity: Entity
    turn: int
    """How many sentences of the writer's own came before. A long quotation does not push its speaker out of mind."""
    salience: float
    is_quoted: bool


def _position(node: Node) -> Node:
    """The word whose place in the clause a conjunct or an apposition shares."""
    for _ in range(3):
        if node.parent and node.relation in ("appos", "conj") and node.parent.upos in ("NOUN", "PROPN"):
            node = node.parent
    return node


def _salience(node: Node) -> float:
    node = _position(node)
    if node.relation == "nsubj" and node.parent and (node.parent.parent is None or node.parent.deprel == "parataxis"):
        return _MAIN_SUBJECT
    return _SALIENCE.get(node.deprel, _SALIENCE.get(node.relation, _OTHER_SALIENCE))


def _agreement(pronoun: Node, mention: _Mention) -> float | None:
    """How well an entity suits a pronoun in kind, number and gender, or None when it cannot be meant."""
    entity, form = mention.entity, pronoun.form
    if form in THIRD_PERSON_PLURAL:
        return {"plural": 0.5, "organisation": -1.0}.get(entity.kind)
    if form in NEUTER:
        is_acting = pronoun.deprel == "nmod:poss" or is_speaking(pronoun) or _is_agent(pronoun)
        return {"organisation": 0.0, "other": -0.5}.get(entity.kind) if is_acting else None
    gender = entity.gender if form in FEMININE else -entity.gender
    if entity.kind != "person":
        # The parser takes an unfamiliar name for a company's.
        is_doubtful = entity.is_named and entity.kind != "plural" and not mention.node.kid("det")
        return -2.5 if is_doubtful and mention.node.upos == "PROPN" and is_speaking(mention.node) else None
    if gender < -CLEAR_GENDER:
        return None
    return 1.5 * min(gender, 0.5) - (0 if entity.is_named else 2.0 - 1.5 * is_speaking(mention.node))


def _is_agent(node: Node) -> bool:
    return node.parent is not None and node.parent.word.get("agent") == node.index + 1


class Coreference:
    """The entities of one text. `quoted` holds its direct quotations."""

    def __init__(self, text: str, forest: Forest, quoted: Regions) -> None:
        self._text, self._quoted = text, quoted
        sentences = [forest.tree(index) for index in range(len(forest.sentences))]
        self._names = {
            node: name
            for sentence in sentences
            for node in sentence
            if node.upos in ("PROPN", "NOUN") and name_head(node) is node and (name := proper_name(text, node))
        }
        self._entities = named_entities(self._names)
        self._descriptions = Descriptions(text)
        self._mentions: list[_Mention] = []
        self._waiting: dict[Node, tuple[int, int]] = {}
        """For each pronoun inside a quotation, its turn and the number of mentions up to the end of its sentence."""
        for node in self._names:
            self._learn_roles(node)
        turn = 0
        for sentence in sentences:
            turn += not (quoted.hold(sentence[0].start) and quoted.hold(sentence[-1].start)) or any(
                node.upos == "VERB" and not quoted.hold(node.start) for node in sentence
            )
            self._read(sentence, turn)

    def entity(self, node: Node, speaker: Entity | None = None) -> Entity | None:
        """Who a word means. Inside a quotation, "he" is not its `speaker`."""
        if node in self._waiting:
            return self._antecedent(node, *self._waiting[node], speaker)
        node = node.antecedent()
        return self._entities.get(node) or self._entities.get(name_head(node))

    def _learn_roles(self, head: Node) -> None:
        """Titles and appositions say what else a named entity may be called, anywhere in the text."""
        entity = self._entities[head]
        nouns = [*head.kids("appos"), *(child for child in head.kids("compound") if child.upos == "NOUN")]
        if head.parent and (
            head.relation == "appos"
            or (head.relation == "nsubj" and head.parent.kid("cop") and entity.kind != "plural")
        ):
            nouns.append(head.parent)
        titles = self._names[head].titles
        for noun in [*titles, *nouns]:
            is_role = noun not in self._names and noun.upos in ("NOUN", "PROPN") and not is_plural(noun)
            if is_role and (entity.kind != "person" or noun in titles or describes_person(noun)):
                self._descriptions.learn(entity, noun)
                self._entities.setdefault(noun, entity)
        if entity.kind == "organisation" and head.form in ORGANISATION_NOUNS:
            self._descriptions.learn(entity, head)

    def _recent(self, turn: int, count: int, sentences: int) -> Iterator[_Mention]:
        for mention in reversed(self._mentions[max(0, count - _MENTIONS_BACK) : count]):
            if turn - mention.turn <= sentences:
                yield mention

    def _read(self, sentence: Sequence[Node], turn: int) -> None:
        before = list(self._recent(turn, len(self._mentions), 2))
        subjects = [each.entity for each in before if each.turn == turn - 1 and each.salience == _MAIN_SUBJECT]
        recent = [each.entity for each in before]
        pronouns = []
        for node in sentence:
            if node.upos == "PRON" and node.form in _THIRD_PERSON and node.relation != "expl":
                pronouns.append(node)
            elif node.upos in ("NOUN", "PROPN") and name_head(node) is node:
                if node not in self._entities and node.relation != "compound" and describes_someone(node):
                    self._entities[node] = self._descriptions.resolve(node, subjects, recent)
                if node in self._entities:
                    self._mention(node, self._entities[node], turn)
                    self._mention_conjuncts(node, turn)
        for pronoun in pronouns:
            if self._quoted.hold(pronoun.start):
                self._waiting[pronoun] = turn, len(self._mentions)
            elif entity := self._antecedent(pronoun, turn, len(self._mentions), None):
                self._entities[pronoun] = entity
                if pronoun.form in MASCULINE | FEMININE and abs(entity.gender) < 1:
                    entity.gender += 0.4 if pronoun.form in FEMININE else -0.4
                self._mention(pronoun, entity, turn)

    def _mention(self, node: Node, entity: Entity, turn: int) -> None:
        self._mentions.append(_Mention(node, entity, turn, _salience(node), self._quoted.hold(node.start)))

    def _mention_conjuncts(self, first: Node, turn: int) -> None:
        """Two names joined by "and" can be "they"."""
        others = [self._entities[node] for node in first.kids("conj") if node in self._names]
        if others and first in self._names and first.relation == "nsubj":
            names = [entity.name for entity in (self._entities[first], *others)]
            self._mention(first, Entity(f"{', '.join(names[:-1])} and {names[-1]}", "plural"), turn)

    def _antecedent(self, pronoun: Node, turn: int, count: int, speaker: Entity | None) -> Entity | None:
        is_quoted = self._quoted.hold(pronoun.start)
        scores: dict[Entity, list[float]] = {}
        ruled_out = speaker, self._entities.get(subject) if (subject := _other_argument(pronoun)) else None
        for mention in self._recent(turn, count, 1 if pronoun.form in NEUTER else _SENTENCES_BACK):
            agreement = _agreement(pronoun, mention)
            if agreement is None or mention.entity in ruled_out or not _may_bind(pronoun, mention):
                continue
            score = mention.salience + agreement - _distance(pronoun, mention, turn)
            score -= 2.5 * (mention.is_quoted and not is_quoted)
            goes_on_speaking = is_speaking(pronoun) and is_speaking(_position(mention.node)) and turn - mention.turn < 2
            score += 1.0 * (goes_on_speaking and not is_quoted)
            score += 1.5 * _is_own_subject(pronoun, mention.node)
            scores.setdefault(mention.entity, []).append(score)
        # Someone who is mentioned often is a little likelier.
        totals = sorted(
            ((max(each) + 0.15 * min(len(each) - 1, 4), entity) for entity, each in scores.items()),
            key=lambda pair: -pair[0],
        )
        if not totals or (len(totals) > 1 and totals[0][0] - totals[1][0] < _LEAST_MARGIN):
            return None
        least = -4 if pronoun.form in MASCULINE | FEMININE else -1
        return totals[0][1] if totals[0][0] > least else None


def _other_argument(pronoun: Node) -> Node | None:
    """The subject that an object cannot be: in "Reed blamed him", him is not Reed."""
    is_object = pronoun.relation in ("obj", "iobj") and not pronoun.form.endswith(("self", "selves"))
    return pronoun.parent.subject() if is_object and pronoun.parent else None


def _may_bind(pronoun: Node, mention: _Mention) -> bool:
    """Whether grammar lets a pronoun mean a word of its own sentence."""
    node = _position(mention.node)
    if node.sentence is not pronoun.sentence:
        return True
    if node.index > pronoun.index:
        # In "In his speech, Reed attacked the plan", the name comes second.
        return mention.salience == _MAIN_SUBJECT and _salience(pronoun) != _MAIN_SUBJECT
    return node is not pronoun.parent


def _is_own_subject(pronoun: Node, node: Node) -> bool:
    """Whether a word is the subject of the clause that a possessive is in, as in "after Reed threw his support"."""
    owned = pronoun.parent if pronoun.deprel == "nmod:poss" else None
    return owned is not None and node.relation == "nsubj" and node.parent is owned.parent


def _distance(pronoun: Node, mention: _Mention, turn: int) -> float:
    if mention.node.sentence is pronoun.sentence:
        return -0.5 if mention.node.index < pronoun.index else 0.5
    return max(0.5, 1.2 * (turn - mention.turn))
