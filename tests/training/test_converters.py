"""op-train convert, on a few lines of our own in each corpus's published layout."""

import json

import pytest
from helpers import loaded, shell, span

from opinionkit.methods import PUBLISHED_CORPORA
from opinionkit.training.converters.registry import CONVERTERS


def post(text, topics, side, **fields):
    return {"text": text, "topics": topics, "gold": {"side": side}} | fields


REVIEW, NEWS = "Good soup and rye bread , too dear", "Ann lied.\r\nBo said so."
GOOD = [span(REVIEW, words) | {"polarity": "positive"} for words in ("soup", "rye bread")]
OPINIONS = [
    span(REVIEW, "Good") | {"polarity": "positive", "targets": GOOD},
    span(REVIEW, "too dear") | {"polarity": "negative", "targets": []},
]
# The first file of each is the one that is named on the command line.
SAMPLES = {
    "debates": (
        {"tv-is-better-than-books_books.csv": '#id\trank\targument\narg1\t0.2\t"Read" more\n'},
        [post('"Read" more', ["TV", "books"], "books", id="arg1", debate="TV vs books")],
    ),
    "motions": (
        {"ban-plastic-water-bottles_no-bad-for-the-economy.csv": "#id\trank\targument\narg1\t0.2\tJobs\n"},
        [post("Jobs", ["Plastic water bottles should be banned"], "against", id="arg1")],
    ),
    "vast": (
        {"vast_dev.csv": 'post,label,topic_str,seen?\n"No,\nnever",0,zoos,1\nHi,2,tax,0\n'},
        [post("No,\nnever", ["zoos"], "against", seen=True), post("Hi", ["tax"], None, seen=False)],
    ),
    "ibm-arguments": (
        {"a.csv": "\ufeffargument,topic,stance_WA\r\nThey teach,We should ban zoos,-1\r\n"},
        [post("They teach", ["We should ban zoos"], "against")],
    ),
    "ibm-claims": (
        {"a.csv": "topicTarget,claims.claimCorrectedText\nwind,It is clean\n"},
        [{"topicTarget": "wind", "claims.claimCorrectedText": "It is clean"}],
    ),
    "perspectrum": (
        {
            "claims.json": json.dumps(
                [{"cId": 4, "text": "Ban zoos", "perspectives": [{"pids": [7], "stance_label_3": "UNDERMINE"}]}]
            ),
            "perspective_pool_v1.0.json": '[{"pId": 7, "text": "They teach "}]',
        },
        [post("They teach", ["Ban zoos"], "against", group="4/0")],
    ),
    "iam": (
        {"train.txt": "C\tBan zoos?\tCages hurt.\t1_1\t1\nO\tBan zoos?\tZoos exist.\t1_1\t0\n"},
        [post("Cages hurt.", ["Ban zoos?"], "for")],
    ),
    "tweets": (
        {"a.csv": "Tweet,Target 1,Stance 1\nWear one,face_masks,FAVOR\n"},
        [post("Wear one", ["face masks"], "for")],
    ),
    "compsent": (
        {"a.csv": "id,domain,object_a,object_b,sentence,most_frequent_label\n1,jbt,tea,milk,Tea loses,WORSE\n"},
        [post("Tea loses", ["tea", "milk"], "milk", id="1", domain="jbt")],
    ),
    "kpa": (
        {
            "arguments_dev.csv": "arg_id,argument,topic,stance\na,Cages hurt,Ban zoos,1\n",
            "key_points_dev.csv": "key_point_id,key_point\nk,Cruel\nl,Costly\n",
            "labels_dev.csv": "arg_id,key_point_id,label\na,k,1\na,l,0\n",
        },
        [{"text": "Cages hurt", "topics": ["Ban zoos"], "gold": {"side": "for", "points": ["Cruel"]}}],
    ),
    "mt-csd": (
        {"Gold/a.json": '[{"index": ["1", "1-2"], "stance": "favor"}]', "Gold/text.csv": "id,text\n1,Hm\n1-2,Buy\n"},
        [post("Buy", ["Gold"], "for", id="Gold/1-2", debate="Gold/1", reply_to="Gold/1")],
    ),
    "triplets": (
        {"a.txt": f"{REVIEW}####[([1], [0], 'POS'), ([3, 4], [0], 'POS'), ([-1], [6, 7], 'NEG')]####home\n"},
        [{"text": REVIEW, "gold": {"opinions": OPINIONS}}],
    ),
    "mams": (
        {
            "a.xml": f"<sentences><sentence><text>{REVIEW}</text><aspectTerms>"
            '<aspectTerm from="5" to="9" polarity="positive"/></aspectTerms></sentence></sentences>'
        },
        [{"text": REVIEW, "gold": {"targets": GOOD[:1]}}],
    ),
    "newsmtsc": (
        {
            "a.jsonl": json.dumps(
                {"primary_gid": "a", "sentence_normalized": NEWS, "targets": [{"from": 0, "to": 3, "polarity": 2.0}]}
            )
        },
        [{"id": "a", "text": NEWS, "gold": {"targets": [span(NEWS, "Ann") | {"polarity": "negative"}]}}],
    ),
    "polnear": (
        {
            "text/a.txt": NEWS,
            "attributions/a_1.ann": "T1\tSource 11 13\tBo\nT2\tCue 14 18\tsaid\nT3\tContent 0 3;4 8\tAnn lied\n"
            "T4\tAttribution 14 18\tsaid\nE1\tAttribution:T4 Source:T1 Cue:T2 Content2:T3\n",
        },
        [
            {
                "id": "a",
                "text": NEWS,
                "gold": {
                    "attributions": [
                        {
                            "source": [{"start": 11, "end": 13}],
                            "cue": [{"start": 14, "end": 18}],
                            "content": [{"start": 0, "end": 3}, {"start": 4, "end": 8}],
                        }
                    ]
                },
            }
        ],
    ),
}


def test_every_converter_is_offered():
    assert tuple(CONVERTERS) == PUBLISHED_CORPORA


@pytest.mark.parametrize("corpus", PUBLISHED_CORPORA)
def test_a_published_file_becomes_records(corpus, tmp_path):
    files, expected = SAMPLES[corpus]
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    assert loaded(shell(f"op-train convert {corpus} {next(iter(files))}", cwd=tmp_path)) == expected


@pytest.mark.parametrize("corpus", PUBLISHED_CORPORA)
def test_another_file_is_refused_in_one_line(corpus, tmp_path):
    (tmp_path / "a_b.csv").write_text("name,age\nAnn,3\n")
    result = shell(f"op-train convert {corpus} a_b.csv", cwd=tmp_path, status=1)
    assert (result.stdout, result.errors.count("\n")) == (b"", 1)
