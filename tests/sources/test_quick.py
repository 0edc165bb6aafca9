from helpers import parsed, shell, span

from opinionkit.records.tree import Forest
from opinionkit.sources.pointer import Pointer
from opinionkit.sources.pruning import needless_words
from opinionkit.sources.quick import quick_guesses
from opinionkit.sources.ranker import RANKER_ARRAYS, Ranker
from opinionkit.sources.stored import load_arrays


def test_the_encoder_does_not_read_what_is_plain():
    text = "The soup is delicious."
    forest, opinions = Forest(parsed(text)), [span(text, "delicious") | {"targets": []}]
    (quick,), (full,) = (Pointer(quick=is_quick)(text, forest, opinions) for is_quick in (True, False))
    assert quick.vector is None
    assert full.vector is not None
    assert min(quick.holders[None], full.holders[None]) > 0.9


def test_the_encoder_reads_every_bare_span():
    text = "The soup is delicious."
    assert Pointer(quick=True)(text, Forest(parsed(text)), [span(text, "delicious")])[0].vector is not None


def test_pruning_keeps_the_way_from_the_expression_to_its_candidates():
    text = "Ann, who lives in Kiel, said on Monday that the plan is foolish"
    forest = Forest(parsed(text))
    dropped = needless_words([forest.head(span(text, "foolish"))], [forest.head(span(text, "Ann"))])
    kept = [node.form for node in forest.tree(0) if not dropped.hold(node.start) and node.upos != "PUNCT"]
    assert " ".join(kept) == "ann said that the plan is foolish"


def test_the_recipe_learns_from_gold_sources(tmp_path):
    text = "Tom praised Ann."
    gold = {"opinions": [span(text, "praised") | {"source": span(text, "Ann") | {"kind": "phrase"}}]}
    record = parsed(text, gold=gold, part="train")
    shell("op-train quick-pointer -o mine.npz", [record] * 5, cwd=tmp_path)
    ranker = Ranker.from_arrays(load_arrays("quick-pointer", tmp_path / "mine.npz", RANKER_ARRAYS))
    holders = quick_guesses(ranker, text, Forest(record), [span(text, "praised") | {"targets": []}])[0].holders
    assert max(holders, key=holders.get).form == "ann"
