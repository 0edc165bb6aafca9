"""The personal pronouns of English, in lower case, by person."""

FIRST_PERSON_SINGULAR = frozenset({"i", "me", "my", "mine", "myself"})
FIRST_PERSON_PLURAL = frozenset({"we", "us", "our", "ours", "ourselves"})
FIRST_PERSON = FIRST_PERSON_SINGULAR | FIRST_PERSON_PLURAL
SECOND_PERSON = frozenset({"you", "your", "yours", "yourself", "yourselves"})
MASCULINE = frozenset({"he", "him", "his", "himself"})
FEMININE = frozenset({"she", "her", "hers", "herself"})
NEUTER = frozenset({"it", "its", "itself"})
THIRD_PERSON_PLURAL = frozenset({"they", "them", "their", "theirs", "themselves"})
PERSONAL_PRONOUNS = FIRST_PERSON | SECOND_PERSON | MASCULINE | FEMININE | NEUTER | THIRD_PERSON_PLURAL
DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
# Forums run "I" together with other words.
_RUN_TOGETHER = frozenset({"im", "id", "ive", "imo", "imho"})


def is_first_person(word: str) -> bool:
    """Whether a word, as written, means its speaker. "US" is a country."""
    return word != "US" and (word.lower() in FIRST_PERSON or word.lower() in _RUN_TOGETHER)
