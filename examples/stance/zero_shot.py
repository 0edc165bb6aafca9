"""The script that opinionkit replaces: ask an NLI model which of two opposite hypotheses a post entails.

usage: zero_shot.py MODEL < posts.jsonl

It always takes a side, and gives the better hypothesis's probability as `entailment`. With more than two topics, each
has the hypothesis that the author is in favor of it.
"""

import json
import sys
from collections.abc import Callable

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from opinionkit.stance.reader.zero_shot import hypotheses

BATCH = 16


def choices(topics: list[str]) -> dict[str, str]:
    if len(topics) > 2:
        return {topic: hypotheses([topic])[0] for topic in topics}
    return dict(zip(topics if len(topics) == 2 else ["for", "against"], hypotheses(topics), strict=True))


def load(name: str) -> Callable[[list[dict]], list[dict]]:
    tokenizer = AutoTokenizer.from_pretrained(name)
    # bfloat16 is faster only where the processor has instructions for it.
    precision = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=precision).eval()
    entailment = model.config.label2id["entailment"]

    @torch.inference_mode()
    def sides(posts: list[dict]) -> list[dict]:
        claims = [(post["text"], claim) for post in posts for claim in choices(post["topics"]).values()]
        lengths = [len(ids) for ids in tokenizer([text for text, _ in claims])["input_ids"]]
        scores = torch.zeros(len(claims))
        for batch in torch.tensor(lengths).argsort(stable=True).split(BATCH):
            texts, asked = map(list, zip(*(claims[i] for i in batch), strict=True))
            inputs = tokenizer(texts, asked, padding=True, truncation="only_first", return_tensors="pt")
            scores[batch] = model(**inputs).logits.float().log_softmax(1)[:, entailment]
        named = [list(choices(post["topics"])) for post in posts]
        return [
            post | {"side": names[own.argmax()], "entailment": own.max().exp().item()}
            for post, names, own in zip(posts, named, scores.split([*map(len, named)]), strict=True)
        ]

    return sides


if __name__ == "__main__":
    for record in load(sys.argv[1])([json.loads(line) for line in sys.stdin]):
        print(json.dumps(record))
