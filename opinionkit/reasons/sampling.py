"""A bounded sample of one side's sentences that does not depend on the order of the posts."""

from dataclasses import dataclass
from hashlib import blake2b

from opinionkit.reasons.candidates import Candidate

MOST_SENTENCES = 2000
"""Groups are found among this many different sentences of a side. The others then join the closest."""


def digest(text: str) -> int:
    """A number that is the same for the same text in every run, and otherwise as good as random."""
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


@dataclass(slots=True)
class Sighting:
    """A sentence, the number of posts that have it, and the digest of one of them."""

    candidate: Candidate
    posts: int
    post: int


class SentenceSample:
    """The different sentences with the lowest digests."""

    def __init__(self) -> None:
        self._kept: dict[int, Sighting] = {}
        self._highest = 1 << 64

    def add(self, text: str, found: list[Candidate]) -> None:
        """Offer the candidates of the post that has this text."""
        post = digest(text)
        for key, candidate in {digest(each.content): each for each in found}.items():
            if key <= self._highest:
                seen = self._kept.setdefault(key, Sighting(candidate, 0, post))
                seen.posts, seen.post = seen.posts + 1, min(seen.post, post)
                seen.candidate = min(seen.candidate, candidate, key=lambda each: (-each.clarity, each.label))
        if len(self._kept) > 2 * MOST_SENTENCES:
            self._kept = dict(self._lowest())
            self._highest = max(self._kept)

    def _lowest(self) -> list[tuple[int, Sighting]]:
        return sorted(self._kept.items())[:MOST_SENTENCES]

    def sightings(self) -> list[Sighting]:
        """The sample, in an order of its own."""
        return [sighting for _, sighting in self._lowest()]
