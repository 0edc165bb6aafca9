import gzip
import json
import unicodedata

import pytest
from helpers import loaded, shell, through
from hypothesis import given
from hypothesis import strategies as st

from opinionkit.errors import InputError
from opinionkit.records.conllu import read_conllu
from opinionkit.records.mpqa import read_mpqa
from opinionkit.records.validation import check_opinions, check_sentences

CSV = """\
id,text,a,b,vote,region
007,"Tea, I say ""yes"".
Really.",tea,coffee,tea,north
008,Café\u2028au lait,tea,coffee,,south
"""
IMPORT = "op-import --topic-column a --topic-column b --gold-column vote"
EXPECTED = [
    {
        "id": "007",
        "text": 'Tea, I say "yes".\nReally.',
        "region": "north",
        "topics": ["tea", "coffee"],
        "gold": {"side": "tea"},
    },
    {"id": "008", "text": "Café\u2028au lait", "region": "south", "topics": ["tea", "coffee"]},
]
HEADER, ROWS = CSV.split("\n", 1)


def delimited(delimiter):
    return CSV.replace("Tea, ", "\0").replace(",", delimiter).replace("\0", "Tea, ")


UNTIDY = {
    "clean": CSV,
    "bom": "\ufeff" + CSV,
    "crlf": CSV.replace("\n", "\r\n").replace(".\r\nReally", ".\nReally"),
    "blank rows": f"\n{HEADER}\n\n,,,,,\n{ROWS},,,,,\n\n",
    "no last newline": CSV.rstrip("\n"),
    "semicolons": delimited(";"),
    "tabs": delimited("\t"),
    "title": f"Drinks survey, spring\n\n{CSV}",
    "header case": f"ID , Text,A,\u00a0b,VOTE ,region\n{ROWS}",
    "stray spaces": CSV.replace("tea,coffee,tea", " tea ,coffee\u00a0, tea "),
    "spaces after commas": CSV.replace("Tea, ", "\0").replace(",", ", ").replace("\0", "Tea, "),
    "metadata": f"Exported,2024,,,,\nsep=,\n# id,a,b,c,d,e,f\n{CSV}",
    "many blank lines": "\n" * 40 + CSV,
    "empty last column": CSV.replace("region\n", "region,\n").replace("th\n", "th,\n"),
}


@pytest.mark.parametrize("form", UNTIDY)
def test_a_table_as_people_save_it(form):
    assert through(f"{IMPORT} --from csv", UNTIDY[form].encode()) == EXPECTED


def test_joined_and_compressed_tables(tmp_path):
    (tmp_path / "both.CSV.gz").write_bytes(gzip.compress(f"\ufeff{CSV}\ufeff{CSV}".encode()))
    assert through(f"{IMPORT} both.CSV.gz", cwd=tmp_path) == EXPECTED * 2


def test_a_large_cell_and_repeated_columns_are_kept():
    (record,) = through("op-import --from csv", f"text,x,x,\n{'a' * 200_000},1,2,3\n".encode())
    assert record == {"text": "a" * 200_000, "x": "1", "x_2": "2", "column_4": "3"}


def test_tsv_without_quoting_keeps_its_quotes():
    records = through("op-import --from tsv", b'id\ttext\n1\t"Best" ever\n2\t"Unclosed\n3\tplain\n4\tsay "so"\n')
    assert [record["text"] for record in records] == ['"Best" ever', '"Unclosed', "plain", 'say "so"']


def test_ambiguous_tables_name_the_cause_and_the_remedy():
    assert "--encoding" in shell("op-import --from csv", "text\ncafé\n".encode("cp1252"), status=1).errors
    assert through("op-import --from csv --encoding cp1252", "text\ncafé\n".encode("cp1252")) == [{"text": "café"}]
    assert "id, body" in shell("op-import --from csv", b"id;body\n1;a\n", status=1).errors
    assert "id, text" in shell("op-import --from csv --gold-column side", b"id,text\n1,a\n", status=1).errors
    assert "not closed" in shell("op-import --from csv", b'id,text\n1,"open\n2,b\n', status=1).errors
    done = shell("op-import --from csv", b"id,text\n1,too,many\n2,fine\n", status=1)
    assert "<stdin>:2: the row has 3 cells" in done.errors
    assert loaded(done) == [{"id": "2", "text": "fine"}]


def test_labels_and_topics_match_whatever_their_case_spacing_and_accents():
    decomposed = unicodedata.normalize("NFD", "CAFÉ\u00a0Nero")
    table = f"text,debate,side\nI love {decomposed}.,Café Nero vs Costa, {decomposed.lower()} \n"
    command = "op-import --from csv --topic-column debate --gold-column side | op-parse | op-pair | op-side"
    assert through(f"{command} | op-eval side --json", table.encode())[0]["metrics"]["accuracy"]["value"] == 1


def test_json_arrays_and_dumps():
    array = json.dumps([{"body": "a", "id": 18446744073709551617}, {"body": "b", "text": "old"}], indent=1)
    assert through("op-import --from json --text-column body", array.encode()) == [
        {"id": 18446744073709551617, "text": "a"},
        {"text": "b", "replaced": {"text": "old"}},
    ]
    assert "not closed" in shell("op-import --from json", b'[{"text": "a"},', status=1).errors
    (record,) = through("op-parse --text-field body | op-pair", [{"body": "I love it."}])
    assert record["body"] == record["text"] == "I love it."


@pytest.mark.parametrize(
    ("unit", "texts"), [("line", ["a", "b", "c"]), ("paragraph", ["a\nb", "c"]), ("file", ["a\nb\n\nc"])]
)
def test_plain_text(unit, texts):
    assert [record["text"] for record in through(f"op-import --from text --per {unit}", b"a\r\nb\r\n\r\nc")] == texts


CONLLU = """\
# newdoc id = d1
# text = I don't love Kobo.
1	I	I	PRON	_	_	4	nsubj	_	_
2-3	don't	_	_	_	_	_	_	_	_
2	do	do	AUX	_	_	4	aux	_	_
3	n't	not	PART	_	_	4	advmod	_	_
4	love	love	VERB	_	_	0	root	_	_
4.1	love	love	VERB	_	_	_	_	_	_
5	Kobo	Kobo	PROPN	_	_	4	obj	_	SpaceAfter=No
6	.	.	PUNCT	_	_	4	punct	_	_

1	Sorry	sorry	INTJ	_	_	0	root	_	_
"""


def test_conllu_goes_to_op_pair_without_op_parse():
    (record,) = through("op-import --from conllu | op-pair --method rules", CONLLU.replace("\n", "\r\n").encode())
    assert (record["id"], record["text"]) == ("d1", "I don't love Kobo. Sorry")
    assert [(each["text"], each["polarity"]) for each in record["opinions"][0]["targets"]] == [("Kobo", "negative")]


def word(number, form, head=0, misc="_"):
    return f"{number}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t{misc}\n"


def test_conllu_may_open_with_an_empty_node_and_join_its_sentences():
    first = word("0.1", "_", "_") + word(1, "Go", misc="SpaceAfter=No") + word(2, "!", 1, "SpaceAfter=No")
    conllu = f"# newdoc\n{first}\n{word(1, 'Now')}{word('0.1', '_', '_')}{word(1, 'Yes')}"
    (record,) = through("op-import --from conllu", conllu.encode())
    assert (record["text"], len(record["sentences"])) == ("Go!Now Yes", 3)
    check_sentences(record["sentences"], record["text"])


def test_a_bad_byte_costs_one_sentence_and_gold_keeps_its_missing_lemmas(tmp_path):
    bad = f"{word(1, 'a')}{word(2, 'é', 1)}\n".encode("cp1252")
    done = shell("op-import --from conllu --as-gold --rejects bad", bad + word(1, "b").encode(), tmp_path, status=1)
    assert (tmp_path / "bad").read_bytes() == bad
    assert "<stdin>:2: the byte 0xe9" in done.errors
    assert [each["gold"]["sentences"][0]["words"][0]["lemma"] for each in loaded(done)] == ["_"]


def test_conllu_is_gold_for_the_parser():
    (scores,) = through("op-import --from conllu --as-gold | op-parse | op-eval parse --json", CONLLU.encode())
    assert scores["metrics"]["words"]["value"] == 1


def mutated(text):
    """The text with a few stretches replaced by others that mean something in such a file."""
    edit = st.tuples(st.integers(0, len(text)), st.integers(0, 6), st.text('\t\n ,-.#_="019é²w', max_size=4))

    def apply(edits):
        changed = text
        for start, length, new in edits:
            changed = changed[:start] + new + changed[start + length :]
        return changed

    return st.lists(edit, max_size=5).map(apply)


@given(mutated(CONLLU))
def test_damaged_conllu_gives_sound_records_or_clean_errors(text):
    errors = []
    for record in read_conllu(text.split("\n"), "f", errors.append):
        check_sentences(record["sentences"], record["text"])
    assert all(str(error).startswith("f:") for error in errors)


ANNOTATIONS = """\
# a comment
1	0,4	string	GATE_agent	id="Zoe" nested-source="w, zoe"
2	5,10	string	GATE_direct-subjective	nested-source="w, ZOE" polarity="negative"
3	15,19	string	GATE_expressive-subjectivity	nested-source="w"
4	20,24	string	GATE_direct-subjective	nested-source="w, implicit"
5	20,24	string	GATE_direct-subjective	nested-source="w, absent"
6	0,0	string	GATE_direct-subjective	nested-source="w" implicit="true"
"""


def write_mpqa(folder, annotations):
    files = {
        "doclist.mpqaOriginalSubset": "a/b\n",
        "docs/a/b": "Zoë hates the daft plan.",
        "man_anns/a/b/gatesentences.mpqa.2.0": "0\t0,25\tstring\tGATE_sentence\n",
        "man_anns/a/b/gateman.mpqa.lre.2.0": annotations,
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


def test_mpqa_counts_bytes_and_keeps_only_opinions_with_a_known_source(tmp_path):
    (record,) = through(f"op-import --from mpqa {write_mpqa(tmp_path, ANNOTATIONS)}")
    assert [(each["text"], each["source"].get("text")) for each in record["gold"]["opinions"]] == [
        ("hates", "Zoë"),
        ("daft", None),
    ]
    assert record["opinions"][0] == {"text": "hates", "start": 4, "end": 9}


@given(mutated(ANNOTATIONS))
def test_damaged_mpqa_gives_sound_records_or_clean_errors(tmp_path_factory, annotations):
    try:
        (record,) = read_mpqa(write_mpqa(tmp_path_factory.mktemp("mpqa"), annotations))
    except InputError as error:
        assert "not an MPQA annotation" in str(error)
    else:
        check_opinions(record["gold"]["opinions"], record["text"])
