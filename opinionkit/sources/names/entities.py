"""Groups the proper names of a text by who bears them, so that "Mr Blair" and "Tony Blair" are one entity."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from opinionkit.opinions.animacy import animate_nouns
from opinionkit.opinions.gender import CLEAR_GENDER, name_gender, noun_gender
from opinionkit.records.tree import Node
from opinionkit.sources.names.proper import ProperName, bare
from opinionkit.sources.names.words import (
    DOCUMENTS_AND_EVENTS,
    LEGAL_FORMS,
    NAME_SUFFIXES,
    ORGANISATION_NOUNS,
    is_speaking,
)

type Kind = Literal["person", "organisation", "plural", "other"]
_PEOPLES = ("ans", "ats", "ists", "ims", "is", "ies", "nos")
_SMALL_WORDS = frozenset({"of", "for", "and", "the", "on", "&"})


@dataclass(eq=False)
class Entity:
    """Someone or something that a text mentions."""

    name: str
    kind: Kind
    is_named: bool = True
    """False when `name` is only a description, such as "a spokesman"."""
    gender: float = 0
    """Above zero for a woman and below for a man."""
    roles: dict[str, set[str]] = field(default_factory=dict)
    """The nouns that describe the entity, each with its modifiers: {"minister": {"prime"}}."""


type Uses = list[tuple[Node, ProperName]]


def _title_gender(names: Sequence[ProperName]) -> float:
    return sum(noun_gender(bare(title)) for name in names for title in name.titles)


def _is_in_headline(node: Node) -> bool:
    """In a headline every word has a capital, and a verb is easily taken for a first name."""
    return not any(word.word["text"].islower() and len(word.form) > 3 for word in node.sentence[:40])


def _entity(uses: Uses) -> Entity:
    names = [name for _, name in uses]
    trusted = [name for node, name in uses if not _is_in_headline(node)] or names
    fullest = max(trusted, key=lambda name: (len(name.words), not name.text.isupper()))
    is_plural = any(node.form == f"{node.lemma}s" or node.form.endswith("ies") for node, _ in uses)
    is_group = is_plural and (uses[0][0].lemma in animate_nouns() or fullest.words[-1].endswith(_PEOPLES))
    if _is_persons(uses) and (not is_group or len(fullest.words) > 1 or any(name.titles for name in names)):
        guessed = 0.8 * name_gender(fullest.words[0]) if len(fullest.words) > 1 else 0
        titled = _title_gender(names)
        if len(fullest.words) == 1 and not any(name.titles for name in names):
            guessed = name_gender(fullest.words[0]) / 2
        return Entity(fullest.text, "person", gender=max(-1, min(1, titled)) or guessed)
    if is_group:
        return Entity(fullest.text, "plural")
    tag = Counter(name.tag for name in names).most_common(1)[0][0]
    # The parser takes "the Camry" for an organisation too, but few of those have an article and so plain a name.
    is_plain = len(fullest.words) < 3 and not fullest.text.isupper() and fullest.words[-1] not in ORGANISATION_NOUNS
    is_product = is_plain and any(name.has_article for name in names) and not any(is_speaking(node) for node, _ in uses)
    is_thing = len(fullest.text) < 2 or any(map(str.isdigit, fullest.text)) or fullest.words[-1] in DOCUMENTS_AND_EVENTS
    return Entity(fullest.text, "organisation" if tag in ("ORG", None) and not (is_product or is_thing) else "other")


def _surname(words: tuple[str, ...]) -> str:
    return words[-2] if len(words) > 1 and words[-1] in NAME_SUFFIXES else words[-1]


def _is_persons(uses: Uses) -> bool:
    return sum(name.personhood for _, name in uses) > 0


class _Directory:
    """The entities that have a name of several words, by the short forms that may stand for them."""

    def __init__(self, full: Mapping[tuple[str, ...], Uses]) -> None:
        self.entities: dict[Node, Entity] = {}
        self._people: dict[tuple[str, ...], list[Entity]] = defaultdict(list)
        self._organisations: dict[tuple[str, ...], list[Entity]] = defaultdict(list)
        self._uses: dict[Entity, list[Node]] = {}
        # "Bernie Sanders" and "Bernard J. Sanders" are one man, but "Jr." marks another.
        bearers: dict[tuple[str, ...], Uses] = defaultdict(list)
        for words, uses in full.items():
            bearers[(words[0][:4], _surname(words), words[-1]) if _is_persons(uses) else ("", *words)] += uses
        for uses in bearers.values():
            entity = _entity(uses)
            self.entities |= {node: entity for node, _ in uses}
            self._uses[entity] = sorted((node for node, _ in uses), key=lambda node: node.start)
            words = max((name.words for _, name in uses), key=len)
            if entity.kind == "person":
                for short in {(words[0],), (_surname(words),), words[-2:]} - {words}:
                    self._people[short].append(entity)
            else:
                for short in _short_forms(words, uses[0][0]):
                    self._organisations[short].append(entity)

    def people(self, words: tuple[str, ...]) -> list[Entity]:
        """Those who may be called by a part of their name. One known only from a headline comes last, or not at all."""
        found = self._people.get(words, [])[:8]
        return [each for each in found if not all(map(_is_in_headline, self._uses[each]))] or found

    def organisation(self, name: ProperName) -> Entity | None:
        """The one organisation whose name shortens to this one."""
        found = self._organisations.get(name.words, [])
        return found[0] if len(found) == 1 else None

    def likeliest(self, people: list[Entity], node: Node, gender: float) -> Entity | None:
        """Which of several people a surname means: by its title, or else the one whom the text is about."""
        people = [each for each in people if each.gender * gender > -CLEAR_GENDER]
        if len(people) < 2:
            return people[0] if people else None
        earlier = [each for each in people if self._uses[each][0].start < node.start] or people
        # A relative who is named later is named in full each time.
        first = min(earlier, key=lambda each: self._uses[each][0].start)
        together = [each for each in earlier if self._uses[each][0].sentence is self._uses[first][0].sentence]
        return first if len(together) == 1 else None


def _short_forms(words: tuple[str, ...], head: Node) -> set[tuple[str, ...]]:
    """An organisation's initials, its name without "Inc", and "Times" for "New York Times"."""
    long_words = [word for word in words if word not in _SMALL_WORDS]
    forms: set[tuple[str, ...]] = {
        ("".join(word[0] for word in each),) for each in (words, long_words) if len(each) > 1
    }
    core = words
    while len(core) > 1 and core[-1] in LEGAL_FORMS:
        core = core[:-1]
        forms.add(core)
    is_local = any(child.word.get("entity") == "LOC" for child in head.children)
    if bare(head) == words[-1] and (len(words) > 2 or is_local) and head.word.get("entity") != "LOC":
        forms.add(words[-1:])
    return forms


def named_entities(names: Mapping[Node, ProperName]) -> dict[Node, Entity]:
    """The entity behind each use of a name. A surname that could be either of two people's stands for itself."""
    by_words: dict[tuple[str, ...], Uses] = defaultdict(list)
    for node, name in names.items():
        by_words[name.words].append((node, name))
    endings = {words[-2:] for words, uses in by_words.items() if len(words) > 2 and _is_persons(uses)}
    first_names = {words[0] for words, uses in by_words.items() if len(words) > 1 and _is_persons(uses)}
    short = {
        words: uses
        for words, uses in by_words.items()
        if len(words) == 1 or (words in endings and words[-1] not in NAME_SUFFIXES)
    }
    # In "Crooked Hillary" the name is a first name.
    for words in [each for each in by_words if each[-1] in first_names and each not in short]:
        if (
            len(words) == 2
            and _is_persons(by_words[words])
            and abs(name_gender(words[0])) < CLEAR_GENDER < abs(name_gender(words[1]))
        ):
            short[words[1:]] = short.get(words[1:], []) + by_words.pop(words)
    directory = _Directory({words: uses for words, uses in by_words.items() if words not in short})
    entities = directory.entities
    for words, uses in short.items():
        is_place = all(name.tag == "LOC" and not name.titles and not name.text.isupper() for _, name in uses)
        namesakes = [] if is_place else directory.people(words)
        left: dict[float, Uses] = defaultdict(list)
        for node, name in uses:
            gender, people = max(-1, min(1, _title_gender([name]))), [] if name.is_initials else namesakes
            entity = directory.likeliest(people, node, gender) if people else directory.organisation(name)
            if entity and (people or not name.titles):
                entities[node], entity.gender = entity, gender or entity.gender
            else:
                left[gender].append((node, name))
        if len(left.keys() - {0}) == 1 and not namesakes:
            left = {0: [use for each in left.values() for use in each]}
        for gender, its_uses in left.items():
            entity = _entity(its_uses)
            # "Mrs Blair" needs her title where there is a Mr Blair too.
            if gender and (honorific := its_uses[0][1].honorific):
                entity.name = f"{honorific} {entity.name}"
            entities |= {node: entity for node, _ in its_uses}
    return entities
