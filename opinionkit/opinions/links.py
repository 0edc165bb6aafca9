"""What a target is called, what it refers to, and whose it is."""

from opinionkit.opinions.mentions import Mentions, is_name
from opinionkit.opinions.nouns import target_lemma
from opinionkit.opinions.owners import Owners
from opinionkit.opinions.reference import resolved
from opinionkit.opinions.rules import NAME_RELATIONS
from opinionkit.records.model import Target


class Links:
    """Gives each target of one record its `lemma`, and `refers_to` and `owner` where it has them."""

    def __init__(self, text: str, mentions: Mentions) -> None:
        self._text, self._mentions, self._owners = text, mentions, Owners(mentions)

    def __call__(self, target: Target) -> Target:
        if not (head := self._mentions.forest.head(target)):
            return target
        linked = target.copy()
        linked["lemma"] = target_lemma(head)
        meant = resolved(self._mentions, head.antecedent())
        if meant and meant is not head:
            linked["refers_to"] = meant.phrase(self._text, NAME_RELATIONS)
        can_be_owned = meant and meant.upos != "PRON" and (meant is head or not is_name(meant))
        if meant and can_be_owned and (owner := self._owners(meant)):
            linked["owner"] = owner.phrase(self._text, NAME_RELATIONS)
        return linked
