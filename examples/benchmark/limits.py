"""Run awkward inputs through the tools at one and ten times their size, under a cap on memory.

usage: limits.py
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

from run import timed

CAP_KILOBYTES = 2_000_000
PIPELINE = "op-parse | op-pair | op-concede | op-sources | op-side | op-report"
FILLER = "We took the bus into town on Tuesday and bought some bread. "
# Each at its full size when n is 10.
TEXTS = {
    "8,000 words with no punctuation": lambda n: "and then we all went on to town " * 100 * n,
    "one token of 100,000 characters": lambda n: "x" * 10_000 * n,
    "5,000 opinions in one post": lambda n: "Kobo is great but it is slow. " * 250 * n,
    "a verdict after 20,000 words": lambda n: FILLER * 167 * n + "The Kobo is far better than the Kindle.",
    "a million characters, most of them dashes": lambda n: (FILLER + "-" * 440 + "\n") * 200 * n,
}


def thread(count: int) -> list[dict]:
    """One debate, with an author for every ten posts. They mostly answer the other side, and half say nothing."""
    rng, posts = random.Random(0), []
    for number in range(count):
        author = rng.randrange(count // 10)
        name = ["Kobo", "Kindle"][(author + (rng.random() < 0.3)) % 2]
        place = {"text": name, "start": 0, "end": len(name)}
        opinions = [place | {"targets": [place | {"polarity": "positive"}]}] * rng.choice([0, 0, 1, 2])
        post = {"id": number, "author": author, "text": name, "opinions": opinions}
        if number:
            parent = rng.choice(posts[-50:])
            post |= {"reply_to": parent["id"], "agrees": (parent["author"] % 2 == author % 2) != (rng.random() < 0.25)}
        posts.append(post)
    return posts


def main() -> None:
    cases = {name: (PIPELINE, lambda n, text=text: [{"text": text(n)}]) for name, text in TEXTS.items()}
    cases["`--joint` on 100,000 posts"] = "op-side --method topic --joint", lambda n: thread(10_000 * n)
    print("| input | a tenth of it | all of it |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, (command, posts) in cases.items():
            cells = []
            for scale in (1, 10):
                lines = (json.dumps(post | {"topics": ["Kobo", "Kindle"]}) + "\n" for post in posts(scale))
                Path(scratch, "posts").write_text("".join(lines))
                before = sum(os.times()[2:4])
                _, megabytes = timed(f"ulimit -d {CAP_KILOBYTES}; ({command}) < posts > out", Path(scratch))
                cells.append(f"{sum(os.times()[2:4]) - before:.1f} s, {megabytes:.0f} MB")
            print(f"| {name} |", " | ".join(cells), "|", flush=True)
            print(Path(scratch, "out").read_text()[:40].splitlines()[0], file=sys.stderr)


if __name__ == "__main__":
    main()
