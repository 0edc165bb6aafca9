"""The script that opinionkit replaces: ask an NLI model whether a post entails "A is better than B." or the reverse.

usage: zero_shot.py MODEL < posts.jsonl
"""

import json
import sys
from collections.abc import Callable

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

BATCH = 16


def load(name: str) -> Callable[[list[dict]], list[str]]:
    tokenizer = AutoTokenizer.from_pretrained(name)
    # bfloat16 is faster only where the processor has instructions for it.
    precision = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=precision).eval()
    entailment = model.config.label2id["entailment"]

    @torch.inference_mode()
    def sides(posts: list[dict]) -> list[str]:
        claims = [
            (post["text"], "{} is better than {}.".format(*post["topics"][::step]))
            for post in posts
            for step in (1, -1)
        ]
        lengths = [len(ids) for ids in tokenizer([text for text, _ in claims])["input_ids"]]
        scores = torch.zeros(len(claims))
        for batch in torch.tensor(lengths).argsort(stable=True).split(BATCH):
            texts, hypotheses = map(list, zip(*(claims[i] for i in batch), strict=True))
            inputs = tokenizer(texts, hypotheses, padding=True, truncation="only_first", return_tensors="pt")
            scores[batch] = model(**inputs).logits[:, entailment].float()
        return [post["topics"][i] for post, i in zip(posts, scores.view(-1, 2).argmax(1), strict=True)]

    return sides


if __name__ == "__main__":
    records = [json.loads(line) for line in sys.stdin]
    for record, side in zip(records, load(sys.argv[1])(records), strict=True):
        print(json.dumps(record | {"side": side}))
