from itertools import product

import numpy as np
import pytest
from helpers import parsed

from opinionkit.errors import RecordError
from opinionkit.records.validation import check_sentences, check_tree
from opinionkit.syntax.spanning import best_tree


def words(text):
    return [[word["text"] for word in sentence["words"]] for sentence in parsed(text)["sentences"]]


def test_a_plain_sentence():
    (sentence,) = parsed("The dogs chased a red ball.")["sentences"]
    assert [(word["lemma"], word["upos"], word["head"], word["deprel"]) for word in sentence["words"]] == [
        ("the", "DET", 2, "det"),
        ("dog", "NOUN", 3, "nsubj"),
        ("chase", "VERB", 0, "root"),
        ("a", "DET", 6, "det"),
        ("red", "ADJ", 6, "amod"),
        ("ball", "NOUN", 3, "obj"),
        (".", "PUNCT", 3, "punct"),
    ]
    assert sentence["words"][2]["agent"] == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("i dont care and i cant go", [["i", "do", "nt", "care", "and", "i", "ca", "nt", "go"]]),
        ("It isn\u2019t Ann\u2019s.", [["It", "is", "n\u2019t", "Ann", "\u2019s", "."]]),
        ("One here<br/>Ann&#39;s is <b>good</b>", [["One", "here"], ["Ann", "&#39;s", "is", "good"]]),
        ("[quote=bo]No way[/quote]Yes", [["No", "way"], ["Yes"]]),
        ("They are\nproud of the\nNavy\nGood", [["They", "are", "proud", "of", "the", "Navy"], ["Good"]]),
        ("tea rules\ncoffee stinks", [["tea", "rules"], ["coffee", "stinks"]]),
        ("> It works\nIt does not", [["It", "works"], ["It", "does", "not"]]),
        ("See https://example.org/a?b=1.", [["See", "https://example.org/a?b=1", "."]]),
        ("I love it\U0001f44d\U0001f3fd", [["I", "love", "it", "\U0001f44d\U0001f3fd"]]),
        (
            "The cafe\u0301 is\u00a0open. Mr. Lee said so.",
            [["The", "cafe\u0301", "is", "open", "."], ["Mr.", "Lee", "said", "so", "."]],
        ),
    ],
)
def test_forum_text(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "text", ["and then we went on " * 400, "x" * 100_000, "\u6f22" * 900 + " a.b" * 400], ids=range(3)
)
def test_long_text_is_split_and_never_cut_off(text):
    record = parsed(text)
    check_sentences(record["sentences"], text)
    assert "".join(word["text"] for each in record["sentences"] for word in each["words"]) == text.replace(" ", "")


def is_tree(heads):
    try:
        check_tree(list(heads))
    except RecordError:
        return False
    return heads.count(0) == 1


@pytest.mark.parametrize("words", [1, 2, 4, 5])
def test_exactly_the_trees_pass_for_trees(words):
    # Cayley's formula for rooted trees.
    assert sum(map(is_tree, product(range(words + 1), repeat=words))) == words ** (words - 1)


@pytest.mark.parametrize("seed", range(30))
def test_the_tree_is_the_best_one_for_its_root(seed):
    scores = np.random.default_rng(seed).normal(size=(5, 5)).astype(np.float32)

    def total(heads):
        return sum(scores[word, head - 1 if head else word] for word, head in enumerate(heads))

    heads = best_tree(scores)
    rivals = [each for each in product(range(6), repeat=5) if each[heads.index(0)] == 0 and is_tree(each)]
    assert is_tree(heads)
    assert total(heads) == pytest.approx(max(map(total, rivals)))
