"""Print the seconds that one library takes on the posts on standard input, once it is loaded.

usage: in_process.py analyze|parse|spacy|stanza|deberta|bart < posts.jsonl
"""

import json
import sys
import time
from pathlib import Path

ZERO_SHOT = {"deberta": "cross-encoder/nli-deberta-v3-xsmall", "bart": "facebook/bart-large-mnli"}


def loaded(name):
    if name in ZERO_SHOT:
        sys.path.append(str(Path(__file__).parent.parent / "stance"))
        from zero_shot import load

        return load(ZERO_SHOT[name])
    if name == "spacy":
        import spacy

        pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
        return lambda posts: list(pipeline.pipe(post["text"] for post in posts))
    import opinionkit

    if name == "analyze":
        return lambda posts: opinionkit.analyze([post["text"] for post in posts], posts[0]["topics"])
    stage = opinionkit.Parse("stanza", model="stanza") if name == "stanza" else opinionkit.Parse()
    return lambda posts: list(stage(posts))


records = [json.loads(line) for line in sys.stdin]
run = loaded(sys.argv[1])
start = time.perf_counter()
run(records)
print(time.perf_counter() - start)
