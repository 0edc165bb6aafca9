"""Who a description such as "the prime minister" or "the company" stands for."""

from collections import defaultdict
from collections.abc import Sequence

from opinionkit.opinions.animacy import animate_nouns
from opinionkit.opinions.gender import CLEAR_GENDER, noun_gender
from opinionkit.opinions.nouns import noun_kind
from opinionkit.records.markup import plain
from opinionkit.records.tree import Node
from opinionkit.sources.names.entities import Entity, Kind
from opinionkit.sources.names.proper import bare
from opinionkit.sources.names.words import (
    ABBREVIATED_TITLES,
    EPITHETS,
    OFFICES,
    ORGANISATION_NOUNS,
    is_speaking,
)

_DESCRIPTION = frozenset({"amod", "compound", "flat"})
_PLURALS = frozenset({"people", "police", "men", "women", "children", "media", "staff"})
_COMPANIES = frozenset("company firm group organisation organization agency carmaker manufacturer charity".split())
_MOST_BEARERS = 20


def is_plural(noun: Node) -> bool:
    """Whether a noun means several."""
    return noun.form in _PLURALS or (noun.form != noun.lemma and noun.form.endswith(("s", "men")))


def describes_someone(noun: Node) -> bool:
    """Whether a common noun can stand for a holder."""
    return _singular_kind(noun) != "other" or is_speaking(noun)


def describes_person(noun: Node) -> bool:
    """Whether a common noun can be said of one person, as "lawyer" can."""
    return _singular_kind(noun) == "person" or (noun.lemma in animate_nouns() and _singular_kind(noun) == "other")


def _role(noun: Node) -> str:
    word = bare(noun) if noun.upos == "PROPN" else noun.lemma.replace(".", "")
    return ABBREVIATED_TITLES.get(word, word)


def _modifiers(noun: Node) -> set[str]:
    found = {bare(child) for child in noun.kids("amod", "compound")}
    return found | {"prime"} if noun.form == "pm" else found


def _singular_kind(noun: Node) -> Kind:
    if noun.lemma in ORGANISATION_NOUNS:
        return "organisation"
    if _role(noun) in OFFICES or noun.lemma in EPITHETS or noun.form in _PLURALS:
        return "person"
    # WordNet has a sense of "year" that is a group, and one of "case" that is a person.
    kind = noun_kind(noun.lemma)[0] if noun.lemma in animate_nouns() else None
    return "person" if kind == "person" else "organisation" if kind == "group" else "other"


def _kind(noun: Node) -> Kind:
    return "plural" if is_plural(noun) else _singular_kind(noun)


class Descriptions:
    """The nouns that a text has used of each entity so far."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._bearers: dict[str, list[Entity]] = defaultdict(list)

    def learn(self, entity: Entity, noun: Node) -> None:
        """Notes that a noun describes an entity, as a title or an apposition does."""
        role = _role(noun)
        entity.roles.setdefault(role, set()).update(_modifiers(noun))
        entity.gender = noun_gender(bare(noun)) or entity.gender
        bearers = self._bearers[role]
        bearers[:] = [*(each for each in bearers[-_MOST_BEARERS:] if each is not entity), entity]

    def resolve(self, noun: Node, subjects: Sequence[Entity], recent: Sequence[Entity]) -> Entity:
        """The entity that a noun means, which may be a new one.

        `subjects` are those of the sentence before, and `recent` is everyone in the last few, the latest first.
        """
        article = noun.kid("det")
        is_definite = article.form == "the" if article else _kind(noun) == "plural" or noun.upos == "PROPN"
        # "The president of Peru" says for itself who is meant.
        is_complete = any(child.marker() == "of" and child.lemma != "state" for child in noun.kids("nmod"))
        entity = None
        if is_definite and not is_complete and not noun.kid("nmod:poss"):
            entity = self._described_before(noun, subjects, recent) or self._just_named(noun, subjects)
        if entity is None:
            name = " ".join(plain(noun.phrase(self._text, _DESCRIPTION)["text"]).split())
            is_named = _kind(noun) == "organisation" and any(each.upos == "PROPN" for each in noun.kids("compound"))
            entity = Entity(name, _kind(noun), is_named=is_named)
        self.learn(entity, noun)
        return entity

    def _described_before(self, noun: Node, subjects: Sequence[Entity], recent: Sequence[Entity]) -> Entity | None:
        role, modifiers = _role(noun), _modifiers(noun)

        def fits(entity: Entity) -> bool:
            known = entity.roles[role]
            if (entity.kind == "plural") != is_plural(noun):
                return False
            if not entity.is_named or entity.kind != "person":
                return modifiers <= known
            # The president is neither the former president nor the vice president.
            if any((word in modifiers) != (word in known) for word in ("vice", "deputy", "shadow")):
                return False
            if "former" in modifiers - known or ("former" in known - modifiers and entity not in recent):
                return False
            return modifiers <= known or bool((modifiers & known) - {"former"}) or (not known and entity in subjects)

        fitting = [entity for entity in self._bearers.get(role, ()) if fits(entity)]
        fitting = [entity for entity in fitting if entity.is_named and entity.kind == "person"] or fitting
        near = [entity for entity in recent if entity in fitting]
        return near[0] if near else fitting[0] if len(fitting) == 1 else None

    def _just_named(self, noun: Node, subjects: Sequence[Entity]) -> Entity | None:
        """The subject of the sentence before, when a reporter goes on quoting them under another description."""
        named = {entity for entity in subjects if entity.is_named}
        if len(named) != 1 or is_plural(noun) or noun.deprel != "nsubj":
            return None
        (entity,), role = named, _role(noun)
        if entity.kind == "organisation":
            return entity if role in _COMPANIES and not _modifiers(noun) else None
        has_other_office = role in OFFICES and bool(entity.roles.keys() & OFFICES)
        agrees = entity.kind == "person" and noun_gender(role) * entity.gender > -CLEAR_GENDER
        is_likely = role in EPITHETS or (role in OFFICES and is_speaking(noun))
        return entity if agrees and is_likely and not has_other_office else None
