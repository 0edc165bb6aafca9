"""Our encoder against transformers, and `--reader large` with a small model in the large one's place."""

import numpy as np
import pytest

from opinionkit import Side
from opinionkit.neural import pretrained
from opinionkit.neural.entailment import Entailment
from opinionkit.neural.inputs import Window
from opinionkit.neural.registry import BASES
from opinionkit.stance.reader import zero_shot

pytestmark = pytest.mark.torch
SMALL = BASES["deberta"]
PAIRS = [
    ("The tram is quick, cheap and always on time, so I never take the bus.", "The author likes the tram."),
    ("The tram is slow and dirty. " * 12, "The author likes the tram."),
]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr("opinionkit.neural.entailment.user_cache_path", lambda *_, **__: folder)
        patch.setitem(BASES, "large", SMALL)
        with pytest.warns(UserWarning, match="converting it, once"):
            Entailment(SMALL)
        yield folder


@pytest.mark.parametrize("name", ["minilm", "deberta"])
def test_the_encoder_computes_what_transformers_does(name):
    import torch
    from transformers import AutoModel

    from opinionkit.training.encoder import Encoder

    ours = Encoder(name, {"vector": 1}, marks=1).eval()
    theirs = AutoModel.from_pretrained(ours.base.name, revision=ours.base.revision, dtype=torch.float32).eval()
    for text, least in ((PAIRS[0][0][:50], 0.99999), (PAIRS[1][0], 0.995)):
        ids = [ours.vocabulary.first, *ours.vocabulary.encode(text), ours.vocabulary.separator]
        with torch.no_grad():
            embedded = torch.from_numpy(ours.vocabulary.embed(np.array([ids])))
            wanted, got = theirs(inputs_embeds=embedded)[0], ours.states([Window(ids, [0] * len(ids))])[-1]
        assert np.corrcoef(wanted.ravel(), got.ravel())[0, 1] > least


def test_the_converted_classifier_agrees_with_transformers(cache):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    model = AutoModelForSequenceClassification.from_pretrained(SMALL.name, revision=SMALL.revision, dtype=torch.float32)
    tokenizer, ours = AutoTokenizer.from_pretrained(SMALL.name, revision=SMALL.revision), Entailment(SMALL)
    for pair in PAIRS:
        entailed, other = model(**tokenizer(*pair, return_tensors="pt")).logits[0].tolist()
        assert ours(*pair) == pytest.approx(entailed - other, abs=0.6)


def test_it_works_offline_and_only_on_close_calls(cache, monkeypatch):
    monkeypatch.setattr(pretrained, "download", None)
    posts = [{"text": "I love the tram, and I hate the bus.", "topics": ["tram", "bus"]}]
    (first,) = Side()(posts)
    (large,) = Side(reader_model="large")(posts)
    assert large == first | {"made_with": large["made_with"]}
    monkeypatch.setattr(zero_shot, "is_close", lambda *_: True)
    (second,) = Side(reader_model="large")(posts)
    assert second["side"] == "tram"
    assert second["confidence"] != first["confidence"]
