"""The large zero-shot model's answers about real tweets, on many more topics than people have labelled them for."""

import logging
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import orjson
from platformdirs import user_cache_path
from sklearn.linear_model import LogisticRegression

from opinionkit.neural.entailment import Entailment
from opinionkit.neural.registry import BASES
from opinionkit.stance.reader.zero_shot import hypotheses
from opinionkit.training.corpora.files import json_lines, labelled_lines
from opinionkit.training.corpora.splits import HELD_OUT_TWEETS

log = logging.getLogger(__name__)
_LONGEST_TWEET = 240


def _related_pairs(data: Path, rng: random.Random) -> list[tuple[str, str]]:
    """Tweets, each with a topic that its words hint at, though it was collected for another. Topics take turns."""
    tweets = [record for name in ("pstance", "covid") for record in json_lines(data / f"stance/{name}.jsonl.gz")]
    texts = [each["text"] for each in tweets if each["topics"][0] not in HELD_OUT_TWEETS]
    texts = [text for text in texts if len(text) < _LONGEST_TWEET]
    pairs = []
    for line in labelled_lines("topics-cues.txt"):
        topic, cues = line.split(" | ")
        # A short cue is a whole word, and a longer one the start of a word.
        cue = re.compile("|".join(rf"\b{each}" + r"\b" * (len(each) < 6) for each in cues.split()), re.IGNORECASE)
        related = [text for text in texts if cue.search(text)]
        pairs += [(turn, text, topic) for turn, text in enumerate(rng.sample(related, len(related)))]
    return [(text, topic) for _, text, topic in sorted(pairs)]


def _log_odds(pairs: Sequence[tuple[str, str]]) -> Iterator[list[float]]:
    """The teacher's log-odds of for and against. They take long, so they are kept in the user's cache."""
    path = user_cache_path("opinionkit", appauthor=False, ensure_exists=True) / f"{BASES['large'].revision}.jsonl"
    with path.open("ab+", buffering=0) as cache:
        known = {(text, topic): odds for text, topic, odds in map(orjson.loads, path.read_bytes().splitlines())}
        teacher = None
        for done, (text, topic) in enumerate(pairs):
            if (text, topic) not in known:
                teacher = teacher or Entailment(BASES["large"])
                known[text, topic] = [teacher(text, hypothesis) for hypothesis in hypotheses([topic])]
                cache.write(orjson.dumps([text, topic, known[text, topic]], option=orjson.OPT_APPEND_NEWLINE))
                if done % 500 == 0:
                    log.info("the teacher has read %d of %d tweets", done, len(pairs))
            yield known[text, topic]


def taught_tweets(data: Path, count: int) -> list[tuple[str, str, list[float]]]:
    """Tweets, each with a topic and the teacher's probabilities of for, against and neither."""
    rng = random.Random(0)
    labelled = [each for each in json_lines(data / "stance/covid.jsonl.gz") if each["topics"][0] == "fauci"]
    labelled = rng.sample(labelled, min(len(labelled), 200))
    pairs = _related_pairs(data, rng)[:count]
    odds = np.array(list(_log_odds([(each["text"], each["topics"][0]) for each in labelled] + pairs)))
    # People's labels say what the teacher's log-odds mean. Mirroring them keeps for and against on equal terms.
    known, classes = (
        odds[: len(labelled)],
        np.array([("for", "against", None).index(e["gold"]["side"]) for e in labelled]),
    )
    scale = LogisticRegression().fit(np.r_[known, known[:, ::-1]], np.r_[classes, np.array([1, 0, 2])[classes]])
    return [(*pair, row) for pair, row in zip(pairs, scale.predict_proba(odds[len(labelled) :]).tolist(), strict=True)]
