"""Print the seconds that one library takes on the posts on standard input, once it is loaded.

usage: in_process.py analyze|side|parse|spacy|stanza|deberta|large < posts.jsonl
"""

import json
import multiprocessing
import os
import sys
import time
from collections import defaultdict
from pathlib import Path

ZERO_SHOT = {"deberta": "cross-encoder/nli-deberta-v3-xsmall", "large": "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"}


def by_debate(posts):
    texts = defaultdict(list)
    for post in posts:
        texts[tuple(post["topics"])].append(post["text"])
    return texts


def loaded(name):
    if name in ZERO_SHOT:
        sys.path.append(str(Path(__file__).parent.parent / "stance"))
        from zero_shot import load

        return load(ZERO_SHOT[name])
    if name == "spacy":
        import spacy

        # Forked workers share the loaded model. Python's default would load it again in each.
        multiprocessing.set_start_method("fork")
        pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
        # Its best settings: a process for each core, once there are enough posts to pay for starting them.
        return lambda posts: list(
            pipeline.pipe(
                [post["text"] for post in posts], n_process=os.cpu_count() if len(posts) > 100 else 1, batch_size=50
            )
        )
    import opinionkit

    if name == "analyze":
        return lambda posts: [opinionkit.analyze(texts, list(topics)) for topics, texts in by_debate(posts).items()]
    settings = {"parser": "stanza", "model": "stanza"} if name == "stanza" else {}
    stage = opinionkit.Side() if name == "side" else opinionkit.Parse(**settings)
    return lambda posts: list(stage(posts))


records = [json.loads(line) for line in sys.stdin]
run = loaded(sys.argv[1])
start = time.perf_counter()
run(records)
print(time.perf_counter() - start)
