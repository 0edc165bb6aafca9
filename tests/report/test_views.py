import csv
import io
import re

import pytest
from helpers import parsed, shell, sided, stated, through
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from opinionkit.report.ansi import Pen

DECIDED = "op-side --method topic | op-report"


def rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout.decode(), newline="")))


def test_the_terminal_view_shows_the_side_its_reasons_and_a_summary():
    posts = [stated(["+Kindle", "-price"], id="p1", gold={"side": "Kobo"}), stated([], id="p2")]
    shown = shell(DECIDED, posts).stdout.decode()
    for part in (
        "p1 · Kindle 100% (gold: Kobo)",
        "1.00 for Kindle, opinion",
        "p2 · no side",
        "Kindle 50% (1)",
        "price -1",
    ):
        assert part in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(("no_colour", "has_colour"), [("", True), ("1", False)])
def test_colour_in_a_terminal_unless_it_is_refused(no_colour, has_colour, tmp_path):
    shell("cat > posts.jsonl", [stated(["+Kindle"])], cwd=tmp_path)
    in_terminal = """python -c 'import pty; pty.spawn(["op-report", "posts.jsonl"])'"""
    shown = shell(in_terminal, cwd=tmp_path, NO_COLOR=no_colour, TERM="xterm").stdout
    assert b"Kindle" in shown
    assert (b"\x1b[" in shown) == has_colour


def test_lines_fit_the_width_and_escape_codes_are_inert():
    text = "\x1b]0;title\x07 \x9b2J \u202e " + "\u6f22" * 40 + " " + "x" * 90 + " word," * 20
    shown = shell("op-report --width 30 --trees", [parsed(text, id="\x1b[31m", debate="\x1b[2J")]).stdout.decode()
    assert not re.search("[\x1b\x07\x9b\u202e]", shown)
    assert max(map(wcswidth, shown.split("\n"))) <= 30


@given(
    st.lists(st.tuples(st.text("ab, \n\t\u6f22\x1b", max_size=40), st.sampled_from([(), ("target",), ("positive",)])))
)
def test_wrapping_loses_nothing_and_colour_moves_nothing(parts):
    plain, coloured = (Pen(20, has_colour).paragraph(parts, 2, 2) for has_colour in (False, True))
    assert re.sub("\x1b\\[[0-9;]+m", "", coloured) == plain
    assert "".join(plain.split()) == "".join("".join(text for text, _ in parts).replace("\x1b", "\ufffd").split())
    assert max(map(wcswidth, plain.split("\n"))) <= 20


def test_trees():
    shown = shell("op-report --trees", [parsed("Dogs chase cats")]).stdout.decode()
    assert "  chase  VERB root\n  ├─Dogs  NOUN nsubj\n  └─cats  NOUN obj\n" in shown


def test_csv_has_a_row_for_each_post_or_opinion():
    posts = [stated(["+Kindle", "-price"], id="007", region="north"), stated([], late=1)]
    first, second = rows(shell(f"{DECIDED} --format csv", posts))
    assert (first["id"], first["side"], first["region"], second["side"], second["other"]) == (
        "007",
        "Kindle",
        "north",
        "",
        '{"late":1}',
    )
    opinions = rows(shell(f"{DECIDED} --format csv --rows opinion", posts))
    assert [(each["target"], each["polarity"]) for each in opinions] == [("Kindle", "positive"), ("price", "negative")]


def test_formulas_stay_text_and_a_saved_file_suits_excel(tmp_path):
    posts = [{"text": text, "=head": "-5"} for text in ("=SUM(A1)", " @x", "+1+cmd", "-a", "café")]
    found = rows(shell("op-report --format csv", posts))
    assert [row["text"] for row in found] == ["'=SUM(A1)", "' @x", "'+1+cmd", "'-a", "café"]
    assert found[0]["'=head"] == "-5"
    shell("op-report --format csv > out.csv", posts, cwd=tmp_path)
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")


def test_a_table_shows_what_separates_the_sides():
    table = through("op-mine", [stated(["+Kindle"], ["+screen"])] * 5 + [stated(["+Kobo"], ["+cover"])])
    assert re.search(
        r"to Kindle\s+0.36 \+screen.*to Kobo\s+0.10 \+cover", shell("op-report", table).stdout.decode(), re.S
    )
    assert [row["target"] for row in rows(shell("op-report --format csv", table))] == ["screen", "cover"]


def test_a_formula_after_a_semicolon_stays_text():
    written = shell("op-report --format csv", [{"text": "x;=1+1;"}]).stdout.decode()
    assert '"x;\'=1+1;"' in written


def test_csv_keeps_a_users_own_columns_that_have_our_names():
    own = {"gold": "24 carat", "confidence": "high", "evidence": "a receipt", "reasons": "cost", "other": 1}
    [row] = rows(shell("op-report --format csv", [{"text": "Hi"} | own]))
    assert [row[name] for name in ("gold", "own_confidence", "own_evidence", "own_reasons", "own_other")] == [
        str(value) for value in own.values()
    ]
    [row] = rows(shell(f"{DECIDED} --format csv", [stated(["+Kobo"], confidence=4, gold={"side": "Kobo", "by": "Al"})]))
    assert (row["confidence"], row["replaced.confidence"], row["gold_side"], row["gold.by"]) == (
        "1.0",
        "4",
        "Kobo",
        "Al",
    )


@pytest.mark.parametrize("options", ["", "--color always", "--format csv", "--format html"])
def test_a_link_keeps_its_parameters(options):
    assert b"?a=1&copy=2" in shell(f"op-report {options}", [{"text": "See x.org/?a=1&copy=2 &amp; more"}]).stdout


def test_the_summary_has_groups_and_reasons_for_any_number_of_topics():
    reasons = [{"label": "Cages are cruel.", "start": 0, "end": 4}]
    posts = [
        sided("for", ["Close the zoos"], day="2024-03-01", reasons=reasons),
        sided("E5", [*"A1 B2 C3 D4 E5".split()]),
    ]
    shown = shell("op-report --by day:month --color always", posts).stdout.decode()
    for part in ("2024-03", "Reasons for", "Cages are cruel. (1)", "E5 100% (1)", "21% to 100%", "A1 0% (0)"):
        assert part in shown
