"""Holders and targets as they are written in a record."""

import re

from opinionkit.records.model import Opinion, Source, Target, phrase_at, updated
from opinionkit.records.tree import Node
from opinionkit.sources.candidates import Candidate
from opinionkit.sources.document import Document
from opinionkit.sources.names.entities import Entity
from opinionkit.syntax.pronouns import FEMININE, FIRST_PERSON, MASCULINE, is_first_person

_NOUN_PHRASE = frozenset({"det", "amod", "compound", "flat", "nummod", "nmod", "goeswith", "fixed"})
# The parser may take the party in "Ann Lee (R)" for more of the name.
_UNCLOSED_BRACKET = re.compile(r"\s*\([^()]*\Z")


def _is_in_anothers_speech(document: Document, opinion: Opinion) -> bool:
    speech = document.speech_at(opinion["start"])
    if speech is None:
        return False
    return not is_first_person(speech.speaker.word["text"]) if speech.speaker else speech.mark is not None


def written_source(document: Document, head: Candidate, opinion: Opinion) -> Source:
    """The `source` of an opinion whose holder has this head."""
    text, post = document.text, document.quoted_post_at(opinion["start"])
    name = None
    if head:
        phrase = head.phrase(text, _NOUN_PHRASE)
        start, end, word = phrase["start"], phrase["end"], (head.start, head.end)
        if bracket := _UNCLOSED_BRACKET.search(text, head.end, end):
            end = bracket.start()
        # "A spokesman" is no name, but it says more than "he" does.
        if (entity := document.entity(head)) and (entity.is_named or head.upos == "PRON"):
            name = entity.name
    elif post:
        # The writer of a quoted post is someone else: the one that it names, or else whoever its mark stands for.
        start, end = word = post.author or post.mark
    else:
        return {"kind": "writer"}
    if post and post.author and not name and (not head or is_first_person(head.word["text"])):
        name = text[slice(*post.author)]
    source = phrase_at(text, start, end) | {"head": {"start": word[0], "end": word[1]}}
    if name:
        source["name"] = name
    if post or _is_in_anothers_speech(document, opinion):
        source["quoted"] = True
    return source


def _pronouns_entity(pronoun: Node, ours: Entity | None, referred: Entity | None) -> Entity | None:
    """Who a pronoun target is, from our own reading and from the `refers_to` that op-pair gave it."""
    if pronoun.form not in MASCULINE | FEMININE:
        # "It" and "they" are usually things, which only op-pair follows.
        return referred if referred and referred.kind != "person" else None
    is_disputed = referred is not None and referred.is_named and referred.kind == "person" and referred is not ours
    return None if is_disputed else ours


def named_target(document: Document, target: Target) -> Target:
    """The target, with a `name` if it is a person or an organisation that the text names."""
    head = document.forest.head(target)
    entity = document.entity(head) if head else None
    if head and head.upos == "PRON" and head.form not in FIRST_PERSON:
        meant = document.forest.head(target["refers_to"]) if "refers_to" in target else None
        # op-pair does not know who is speaking, so inside a quotation our own reading of "he" stands.
        if head.form not in MASCULINE | FEMININE or not document.speech_at(head.start):
            entity = _pronouns_entity(head, entity, document.entity(meant) if meant else None)
    if entity and entity.is_named and entity.kind != "other" and target.get("name") != entity.name:
        return updated(target, name=entity.name)
    return target
