"""The reader's recipe, on a data folder of a few posts."""

import gzip
import json
import random

import pytest
from helpers import lines, span, through

from opinionkit.neural.network import Network
from opinionkit.training.corpora import teacher
from opinionkit.training.corpora.lessons import Lesson, certain

pytestmark = pytest.mark.torch
REVIEW = "The soup is very good and the bread is stale."
TARGETS = [span(REVIEW, "soup") | {"polarity": "positive"}, span(REVIEW, "bread") | {"polarity": "negative"}]


def posts(*topics):
    sides = topics if len(topics) == 2 else ["for", "against"]
    return [
        {
            "text": f"Post {i} is on tax and {topics[0]}.",
            "topics": topics,
            "seen": True,
            "gold": {"side": side},
        }
        for i, side in enumerate([*sides, None] * 2)
    ]


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    one = [post for topic in ("zoos", "We should abolish zoos", "fauci") for post in posts(topic)]
    two = [post for i in range(30) for post in posts(f"tea{i}", "coffee")]
    judged = [{"text": REVIEW, "gold": {"targets": TARGETS, "opinions": [{"targets": TARGETS}]}}] * 3
    replies = [{"text": "Quite so.", "parent": f"Point {i}.", "gold": {"agrees": bool(i % 2)}} for i in range(30)]
    files = {f"stance/{name}.jsonl.gz": one for name in "vast-train vast-dev perspectrum iam pstance covid".split()}
    files |= {f"stance/arc-{part}.jsonl.gz": two[::3] + two[1::3] for part in ("train", "dev")}
    files |= {f"targets/{name}-train.jsonl.gz": judged for name in ("dmaste", "mams")}
    files |= {f"targets/{name}-train.jsonl": judged for name in ("14lap", "14res")}
    files |= {"stance/ibm-arguments.jsonl.gz": [post for post in one if post["gold"]["side"]]}
    files |= {"news/newsmtsc-train.jsonl.gz": judged, "threads/reddit-agreement.jsonl.gz": replies}
    files |= {"comparisons/compsent-train.jsonl": two}
    folder = tmp_path_factory.mktemp("data")
    for name, records in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(gzip.compress(lines(records)) if name.endswith(".gz") else lines(records))
    return folder


def test_the_recipe_writes_a_calibrated_reader_that_says_what_it_is(corpora, tmp_path, monkeypatch):
    from opinionkit.cli.train import main
    from opinionkit.training import loop
    from opinionkit.training.corpora import parts
    from opinionkit.training.recipes import calibration

    whole = loop.batches
    monkeypatch.setattr(loop, "batches", lambda examples, _, rng: whole(examples[::50], 200, rng)[:1])
    monkeypatch.setattr(calibration, "side_tuning", lambda data: parts.side_tuning(data)[::10])
    main.commands["reader"].callback(data=corpora, output=tmp_path / "reader.onnx", epochs=1, seed=0)
    details = Network(tmp_path / "reader.onnx", "reader").details
    assert details["calibration"]["support"] != [1, 1, 0]
    assert {"vast-train.jsonl.gz", "posts-short.txt"} <= set(details["data"])
    assert len(details["base"]["revision"]) == 40
    post = {"text": "Tea is better than coffee.", "topics": ["tea", "coffee"]}
    assert through("op-side --force --reader reader.onnx", [post], cwd=tmp_path)[0]["side"] == "tea"


def test_the_model_overfits_answers_that_it_could_not_guess(tmp_path):
    from opinionkit.training.export import export
    from opinionkit.training.loop import fit, seeded
    from opinionkit.training.recipes.reader import UNCALIBRATED, ReaderModel, example_of

    rng, model = seeded(0), ReaderModel()
    wrong = {"I hate tea.": "for", "I love tea.": "against", "Tea is the best.": None}
    examples = [example_of(Lesson(text, ["tea"], certain(i)), random.Random(0)) for i, text in enumerate(wrong)]
    fit(model, lambda: examples, rng, epochs=30, rate=2e-4, head_rate=1e-3, batch_pieces=100)
    export(model, tmp_path / "reader.onnx", "reader", {"calibration": UNCALIBRATED})
    records = through("op-side --topic tea --reader reader.onnx", [{"text": text} for text in wrong], cwd=tmp_path)
    assert {each["text"]: each["side"] for each in records} == wrong


def test_the_teacher_is_asked_once_and_scaled_by_peoples_labels(corpora, tmp_path, monkeypatch):
    asked = []

    def entailment(text, hypothesis):
        asked.append(text)
        return 4.0 if int(text.split()[1]) % 3 == ("against" in hypothesis) else -4.0

    monkeypatch.setattr(teacher, "Entailment", lambda base: entailment)
    monkeypatch.setattr(teacher, "user_cache_path", lambda *_, **__: tmp_path)
    taught, count = teacher.taught_tweets(corpora, 10), len(asked)
    assert [answer.index(max(answer)) for *_, answer in taught] == [int(text.split()[1]) % 3 for text, *_ in taught]
    assert (json.dumps(teacher.taught_tweets(corpora, 10)), len(asked)) == (json.dumps(taught), count)
