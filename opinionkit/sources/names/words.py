"""The words that tell people from organisations, and women from men."""

from functools import cache, lru_cache

import numpy as np

from opinionkit.files import MODELS, read_text
from opinionkit.neural.network import Floats
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.records.tree import Node

_FEMININE_NOUNS = frozenset(
    "mrs ms miss madam dame lady baroness queen princess duchess sister mother mom mum wife widow daughter girl aunt"
    " niece actress girlfriend grandmother".split()
)
_MASCULINE_NOUNS = frozenset(
    "mr sir lord king prince duke pope sheikh brother father dad husband son boy guy uncle nephew boyfriend"
    " grandfather".split()
)
HONORIFICS = frozenset("mr mrs ms miss mx madam sir dame lord lady baroness dr".split())
ABBREVIATED_TITLES = {
    "capt": "captain",
    "col": "colonel",
    "gen": "general",
    "gov": "governor",
    "lt": "lieutenant",
    "pm": "minister",
    "pres": "president",
    "prof": "professor",
    "rep": "representative",
    "rev": "reverend",
    "sen": "senator",
    "sgt": "sergeant",
    "congressman": "representative",
    "congresswoman": "representative",
}
OFFICES = frozenset(
    "president premier minister chancellor secretary governor mayor councillor councilman councilwoman commissioner"
    " ambassador speaker leader chairman chairwoman chair chief director ceo judge justice sheriff admiral king queen"
    " prince princess pope bishop archbishop cardinal rabbi sheikh coach".split()
) | frozenset(ABBREVIATED_TITLES.values())
TITLES = HONORIFICS | OFFICES | frozenset(ABBREVIATED_TITLES) | {"democrat", "republican", "officer", "spokesman"}
# Reporters use these for someone whom they have just named, as they do an office.
EPITHETS = frozenset(
    "nominee candidate front-runner frontrunner runner contender hopeful billionaire businessman businesswoman mogul"
    " tycoon magnate star actor actress singer comedian host anchor author democrat republican lawmaker mp".split()
)
NAME_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
ORGANISATION_NOUNS = frozenset(
    "administration agency airline alliance army association authority bank board bureau business cabinet campaign"
    " carmaker centre center channel charity church city club coalition commission committee company congress"
    " corporation council country court department federation firm foundation fund government group house institute"
    " league magazine manufacturer ministry nation network newspaper office organisation organization outlet panel"
    " paper parliament party publication regime regulator school senate service site society state team union"
    " university watchdog website".split()
)
# What "Acme Motor Company" may lose and still be Acme.
LEGAL_FORMS = frozenset("inc corp corporation co company ltd llc plc group motor motors party news".split())
TIMES = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march july september october november"
    " december jan feb aug sept oct nov dec".split()
)
SPEECH_VERBS = frozenset(
    "say add tell write continue explain note argue insist warn reply respond ask declare tweet state claim conclude"
    " admit acknowledge recall announce report suggest answer quip joke complain observe remark shout comment".split()
)
_WOMEN = "she her woman mary anna elizabeth sarah maria susan laura fatima julia".split()
_MEN = "he his man john peter david james carlos michael robert ahmed paul".split()


@cache
def animate_nouns() -> frozenset[str]:
    """WordNet's nouns for persons, groups and animals."""
    return frozenset(line for line in read_text(MODELS / "animate.txt").split("\n") if not line.startswith("#"))


def is_speaking(node: Node) -> bool:
    """Whether a word is the subject of a verb of speech."""
    return node.deprel == "nsubj" and node.parent is not None and node.parent.lemma in SPEECH_VERBS


def noun_gender(noun: str) -> float:
    """1 for a noun or title that is used of women, -1 for one of men, and 0 for any other."""
    if noun in _FEMININE_NOUNS or noun.endswith("woman"):
        return 1
    return -1 if noun in _MASCULINE_NOUNS or noun in ("man", "spokesman", "businessman", "congressman") else 0


def _unit_vector(word: str) -> Floats:
    words = vocabulary("minilm")
    vector: Floats = words.embed(np.array(words.pieces(word))).mean(0)
    return vector / np.linalg.norm(vector)


@cache
def _gender_axis() -> tuple[Floats, Floats]:
    women, men = (np.mean([_unit_vector(word) for word in words], axis=0) for words in (_WOMEN, _MEN))
    half = (women - men) / 2
    return (women + men) / 2, half / (half @ half)


@lru_cache(maxsize=1 << 12)
def name_gender(first_name: str) -> float:
    """From about -1 for a man's first name to 1 for a woman's, by its word embedding. An unknown name is near 0."""
    centre, axis = _gender_axis()
    return round(float((_unit_vector(first_name) - centre) @ axis), 2)
