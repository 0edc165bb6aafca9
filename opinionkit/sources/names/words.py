"""The words that tell people from organisations, and speakers from others."""

from opinionkit.records.tree import Node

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
# The last words of names that the parser takes for organisations'.
DOCUMENTS_AND_EVENTS = frozenset(
    "act agreement amendment bill constitution day deal law plan program treaty war".split()
)
TIMES = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march july september october november"
    " december jan feb aug sept oct nov dec".split()
)
SPEECH_VERBS = frozenset(
    "say add tell write continue explain note argue insist warn reply respond ask declare tweet state claim conclude"
    " admit acknowledge recall announce report suggest answer quip joke complain observe remark shout comment".split()
)


def is_speaking(node: Node) -> bool:
    """Whether a word is the subject of a verb of speech."""
    return node.deprel == "nsubj" and node.parent is not None and node.parent.lemma in SPEECH_VERBS
