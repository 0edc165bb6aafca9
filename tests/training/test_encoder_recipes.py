"""The PyTorch recipes, for one epoch on a data folder of a few sentences."""

import gzip
import io
import json
import tarfile

import numpy as np
import pytest
from helpers import EXAMPLES, lines, loaded, shell, span

from opinionkit.files import fingerprint
from opinionkit.neural.network import Network

pytestmark = pytest.mark.torch
CONLLU = """# newdoc id = web-1
1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tchase\tchase\tVERB\t_\t_\t0\troot\t_\t_
3\tcats\tcat\tNOUN\t_\t_\t2\tobj\t_\t_

"""
ROLES = "1.xml 0 0 [WORD] NNS * - - (ARG0*)\n1.xml 0 1 [WORD] VBP * chase chase.01 (V*)\n1.xml 0 2 [WORD] NNS * - - *\n"
REVIEW = "The soup is good"
OPINION = span(REVIEW, "good") | {"targets": [span(REVIEW, "soup") | {"polarity": "positive"}]}
CLAIM = {
    "topicTarget": "wind",
    "claims.stance": "PRO",
    "topicSentiment": "1",
    "claims.claimCorrectedText": "It is clean",
}
PLAIN = {
    **{
        f"targets/{name}.jsonl": [{"text": REVIEW, "gold": {"opinions": [OPINION]}}]
        for name in ("14res-train", "14lap-train", "14lap-dev")
    },
    "debates/dev.jsonl": [],
    "comparisons/compsent-train.jsonl": [
        {"text": f"a{i} beats b", "topics": [f"a{i}", "b"], "gold": {"side": "b"}} for i in range(5)
    ],
}
JUDGED = {"text": REVIEW, "gold": {"targets": OPINION["targets"]}}
COMPRESSED = {
    "targets/dmaste-train.jsonl.gz": {"text": REVIEW, "gold": {"opinions": [OPINION | {"polarity": "positive"}]}},
    "targets/mams-train.jsonl.gz": JUDGED,
    "news/newsmtsc-train.jsonl.gz": JUDGED,
    "news/polnear-train.jsonl.gz": {"id": "news/0", "text": "The plan is a good one."},
    "web/cars.jsonl.gz": {"id": "cars/0", "text": "The seats are awful."},
    "claims/ibm-claims.jsonl.gz": CLAIM,
}
ARCHIVES = {
    "lexicons/hu-liu.tar.gz": {"positive-words.txt": "good\n", "negative-words.txt": "awful\n"},
    "syntax/ud-ewt.tar.gz": {"ud/train.conllu": CONLLU},
    "syntax/propbank-ewt.tar.gz": {"1.xml.gold_skel": ROLES},
    "syntax/wikigold.tar.gz": {"a.conll.txt": "Ann I-PER\nran O\n"},
    "targets/opener-en.tar.gz": {"train.json": "[]"},
    "comparisons/camera-coqe.tar.gz": {"train.txt": "A beats B\t1\n[[1&&A];[3&&B];[];[2&&beats];[1]]\n"},
    "mpqa/mpqa.tar.gz": {"doclist.mpqaOriginalSubset": ""},
}


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    files = {name: lines(records) for name, records in PLAIN.items()}
    files |= {name: gzip.compress(json.dumps(record).encode()) for name, record in COMPRESSED.items()}
    for name, members in ARCHIVES.items():
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
            for member, content in members.items():
                (entry := tarfile.TarInfo(member)).size = len(content)
                archive.addfile(entry, io.BytesIO(content.encode()))
        files[name] = packed.getvalue()
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize(
    ("recipe", "command", "field", "corpus"),
    [
        ("parser", "op-parse --model {}", "sentences", "ud-ewt.tar.gz"),
        ("tagger", "op-parse | op-pair --model {}", "opinions", "14res-train.jsonl"),
        ("pointer", "op-parse | op-pair | op-sources --pointer {}", "opinions", "mpqa"),
    ],
)
def test_a_recipe_writes_a_model_that_its_tool_runs(recipe, command, field, corpus, corpora, tmp_path, monkeypatch):
    from opinionkit.cli.train import main
    from opinionkit.training import distillation, loop

    whole = loop.batches
    for module in (loop, distillation):
        monkeypatch.setattr(module, "batches", lambda *arguments: whole(*arguments)[:2])
    model = tmp_path / "model.onnx"
    main.commands[recipe].callback(data=corpora, output=model, epochs=1, seed=0)
    records = loaded(shell(command.format(model), (EXAMPLES / "posts.jsonl").read_bytes()))
    assert [field in record for record in records] == [True] * 8
    assert all(f"{recipe}@{fingerprint(model)}" in str(record["made_with"]) for record in records)
    details = Network(model, recipe).details
    assert len(details["base"]["revision"]) == 40
    assert corpus in details["data"]


@pytest.mark.parametrize("base", ["minilm", "deberta"])
def test_the_int8_graph_computes_what_the_module_does(base, tmp_path):
    import torch

    from opinionkit.neural.inputs import word_window
    from opinionkit.training.encoder import Encoder
    from opinionkit.training.export import export

    model = torch.nn.ModuleDict({"encoder": Encoder(base, {"vector": 64}, marks=1)}).eval()
    words = ("the quick tram passed a very slow bus".split() * 20, ["hello", "there"])
    windows = [word_window(model.encoder.vocabulary, each, [0] * len(each)) for each in words]
    export(model, tmp_path / "model.onnx", "test", {})
    network = Network(tmp_path / "model.onnx", "test")
    for window, expected in zip(windows, model.encoder(windows)["vector"].detach().numpy(), strict=True):
        assert np.corrcoef(network(window)["vector"].ravel(), expected[: len(window.positions)].ravel())[0, 1] > 0.97


def half_idle_encoder(base):
    """An encoder whose first half of heads and units do nothing, and some windows for it."""
    import torch

    from opinionkit.neural.inputs import word_window
    from opinionkit.training.encoder import Encoder

    torch.manual_seed(0)
    encoder = Encoder(base, {"vector": 8}, marks=1).eval()
    with torch.no_grad():
        for layer in encoder.layers:
            layer.mix.weight[:, :192] = layer.down.weight[:, :768] = 0
    texts = [json.loads(line)["text"].split() for line in (EXAMPLES / "posts.jsonl").read_text().splitlines()]
    return encoder, [word_window(encoder.vocabulary, words, [0] * len(words)) for words in texts]


def answers(encoder, windows):
    return encoder(windows)["vector"].detach().ravel()


def size(encoder):
    return sum(parameter.numel() for parameter in encoder.layers.parameters())


@pytest.mark.parametrize("base", ["minilm", "deberta"])
def test_pruning_drops_what_the_answers_do_not_use(base):
    from opinionkit.training.pruning import prune

    encoder, windows = half_idle_encoder(base)
    before, whole = answers(encoder, windows), size(encoder)
    prune(encoder, (encoder([window])["vector"].square().sum() for window in windows), 0.6)
    assert size(encoder) < 0.7 * whole
    assert np.corrcoef(answers(encoder, windows), before)[0, 1] > 0.99


def test_pruning_units_keeps_the_heads_and_the_answers():
    from opinionkit.training.pruning import prune_units

    encoder, windows = half_idle_encoder("minilm")
    before = answers(encoder, windows)
    prune_units(encoder, windows, 768)
    assert {(layer.heads, layer.up.out_features) for layer in encoder.layers} == {(12, 768)}
    assert np.corrcoef(answers(encoder, windows), before)[0, 1] > 0.99
