"""Telling text in another language from English, on which alone the reader can be trusted."""

import re
from functools import cache
from threading import Lock
from typing import Any

_WORD = re.compile(r"(?:[@#]|https?://|www\.)\S+|([^\W\d_]+)")
_ENGLISH = frozenset(
    "the and that this with you are not have has but they it its your from what would should than which were their "
    "there just about can my very more because when does".split()
)
# Chosen on tweets and short arguments: slang and names make English look a little like other languages.
_LEAST_LOG_ODDS = 12
# The identifier is large and slow to load, and without this each waiting thread would load its own.
_LOADING = Lock()


@cache
def _identifier() -> Any:
    from py3langid import langid

    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE)


def is_foreign(text: str) -> bool:
    """Whether plain text is clearly in a language other than English."""
    words = [word for word in _WORD.findall(text[:2000].lower()) if word]
    # Most English shows itself at once, and then the identifier need not even be loaded.
    if sum(word in _ENGLISH for word in words) >= len(words) / 10:
        return False
    with _LOADING:
        identifier = _identifier()
    scores = dict(identifier.rank(" ".join(words)))
    return bool(max(scores.values()) - scores["en"] > _LEAST_LOG_ODDS)
