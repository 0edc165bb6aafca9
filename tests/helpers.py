"""Running the installed tools as a user would, and building small records."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import opinionkit

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
TOPICS = ["Kindle", "Kobo"]


def shell(command, stdin=b"", cwd=None, status=0, **variables):
    stdin = stdin if isinstance(stdin, bytes) else lines(stdin)
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-ec", command],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env=ENVIRONMENT | variables,
    )
    done.errors = done.stderr.decode()
    assert "Traceback" not in done.errors, done.errors
    assert done.returncode == status, done.errors
    return done


def lines(records):
    return b"".join(json.dumps(record).encode() + b"\n" for record in records)


def loaded(done):
    return [json.loads(line) for line in done.stdout.split(b"\n") if line]


def through(command, stdin=b"", **options):
    return loaded(shell(command, stdin, **options))


@cache
def stage(name, *arguments):
    return getattr(opinionkit, name)(*arguments)


def parsed(text, **fields):
    return next(stage("Parse")([{"text": text, **fields}]))


def paired(text, method="learned", **fields):
    return next(stage("Pair", method)([parsed(text, **fields)]))


def span(text, words):
    start = text.index(words)
    return {"text": words, "start": start, "end": start + len(words)}


def stated(*sentences, topics=TOPICS, **fields):
    """A paired record that needs no model. A sentence is a list of targets such as "+Kindle", "-screen" or "=price"."""
    text, parses, opinions = "", [], []
    for targets in sentences:
        words = []
        for sign, name in targets_or_filler(targets):
            place = {"text": name, "start": len(text), "end": len(text) + len(name)}
            words.append(
                place | {"lemma": name, "upos": "NOUN" if sign else "X", "head": int(bool(words)), "deprel": "dep"}
            )
            if sign:
                polarity = {"+": "positive", "-": "negative", "=": "neutral"}[sign]
                opinions.append(place | {"targets": [place | {"polarity": polarity}]})
            text += name + " "
        parses.append({"start": words[0]["start"], "end": words[-1]["end"], "words": words})
    return {"text": text, "topics": topics, "sentences": parses, "opinions": opinions, **fields}


def targets_or_filler(targets):
    return [(target[0], target[1:]) for target in targets] or [("", "filler")]


def sided(side, topics=TOPICS, **fields):
    """A record as op-side leaves it, with no parse."""
    return {"text": "Some words.", "topics": topics, "side": side, **fields}
