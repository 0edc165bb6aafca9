"""The pretrained encoders that the recipes start from, and the vocabulary files that their models share."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from opinionkit.errors import ModelError
from opinionkit.files import replacing

BASES = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "deberta": "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33",
    "deberta-nli": "cross-encoder/nli-deberta-v3-xsmall",
}
# Both DeBERTas were tuned from one model, and their embeddings are close enough to ship once.
VOCABULARIES = {"minilm": "minilm", "deberta": "deberta", "deberta-nli": "deberta"}
# DeBERTa's 128,000 pieces are in order of frequency; a rarer word is spelt from the pieces that stay.
KEPT_PIECES = 36_000


def _download(base: str, name: str) -> str:
    try:
        return hf_hub_download(BASES[base], name)
    except Exception as error:  # the hub's client raises errors of several unrelated libraries
        raise ModelError(f"cannot download {BASES[base]} from huggingface.co ({type(error).__name__})") from error


def pretrained(base: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """A base model's configuration and weights."""
    weights = load_file(_download(base, "model.safetensors"))
    config = json.loads(Path(_download(base, "config.json")).read_bytes())
    return config, {name.removeprefix("deberta."): tensor.float() for name, tensor in weights.items()}


def write_vocabulary(base: str, folder: Path) -> None:
    """Write a base model's tokenizer and int8 embeddings, pruned to the pieces that English needs."""
    tokenizer = json.loads(Path(_download(base, "tokenizer.json")).read_bytes())
    tokenizer.update(truncation=None, padding=None, post_processor=None)
    rows = pretrained(base)[1]["embeddings.word_embeddings.weight"].numpy()
    if tokenizer["model"]["type"] == "Unigram":
        pieces = tokenizer["model"]["vocab"]
        kept = [i for i, (text, _) in enumerate(pieces) if i < KEPT_PIECES or (len(text) == 1 and text < "\u0250")]
        tokenizer["model"]["vocab"] = [pieces[i] for i in kept]
        tokenizer["added_tokens"] = [token for token in tokenizer["added_tokens"] if token["id"] < KEPT_PIECES]
        rows = rows[kept]
    scales = (np.abs(rows).max(axis=1, keepdims=True) / 127).clip(1e-9).astype(np.float32)
    with replacing(folder / f"{base}.tokenizer.json") as scratch:
        scratch.write_text(json.dumps(tokenizer, separators=(",", ":")))
    with replacing(folder / f"{base}.embeddings.npz") as scratch:
        np.savez(scratch, rows=np.round(rows / scales).astype(np.int8), scales=scales)
