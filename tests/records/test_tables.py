"""Every cell of a table comes back, or a message names its line."""

import csv
import datetime
import io
import re
import warnings
import zipfile

import openpyxl
import pytest
from helpers import loaded, shell, through
from hypothesis import assume, given
from hypothesis import strategies as st

from opinionkit.errors import InputError
from opinionkit.records.columns import Columns
from opinionkit.records.importing import Importer, read_rows


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Imports some content, and gives its records and the lines that messages name."""
    folder = tmp_path_factory.mktemp("tables")

    def run(content, kind="csv", **settings):
        path, named = folder / f"table.{kind}", []
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            records = list(Importer(lambda _, line: named.append(line.number), **settings).read(path))
        return records, named + [int(str(each.message).split(":")[1]) for each in caught]

    return run


def texts(result):
    return [record["text"] for record in result[0]], result[1]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "table",
    [
        "id,type,body\n1,link,A\n2,text,B\n3,text,C\n",
        ",type,body\n0,text,A\n",
        "body\nA\ntext\nB\n",
        'id;body\n1;"A\n\ntext\n"',
    ],
)
def test_a_data_cell_never_becomes_the_header(table, read):
    with pytest.raises(InputError, match=r':1: no column is called "text".*--header-line.*body$'):
        read(table)


def test_the_header_can_be_given_by_its_line(read):
    assert read("who,what\nid,text\n1,a\n2,b,c\n", header_line=2) == ([{"id": "1", "text": "a"}], [4])


def test_quotes_in_tsv_do_not_join_rows(read):
    rows = '1\t"Slow\n2\tGreat\n3\tI use a 27"\n4\t"Fine"\n'
    assert texts(read(f"id\ttext\n{rows}", "tsv")) == (['"Slow', "Great", 'I use a 27"', '"Fine"'], [2])
    assert texts(read(f'"id"\t"text"\n{rows}', "tsv")) == (["Slow\n2\tGreat\n3\tI use a 27", "Fine"], [])
    assert texts(read('id\ttext\n1\t"a\nb"\n2\t"c, d"\n', "tsv")) == (["a\nb", "c, d"], [])


@pytest.mark.parametrize("last", ["", '0,"a, b"\n'])
def test_an_unclosed_quote_costs_one_row(last, read):
    found, named = texts(read('id,text\n1,"open\n' + "2,fine\n" * 5000 + last))
    assert (found, named) == (["fine"] * 5000 + ["a, b"] * bool(last), [2])


def test_the_rest_of_a_broken_cell_is_no_post(read):
    assert texts(read('text,id\n"One\ntwo\nand "three"",1\nfour,2\n'))[1][:2] == [2, 3]


def test_rows_that_a_later_quote_joins_are_named(read):
    assert read('id,text\n1,"Slow\n2,Great\n3,I use a 27"\n')[1] == [2]
    assert read('id,text\n1,"Dear sir\nWell, yes\nThanks, Ana"\n')[1] == []


def test_no_column_and_no_cell_is_lost_or_rewritten(read):
    assert read("text,text_2,text,,column_4\na,b,c,d,e\n")[0] == [
        {"text": "a", "text_2": "b", "text_3": "c", "column_4_2": "d", "column_4": "e"}
    ]
    assert read('"Your\nage",text\r\n 7,"  a\r\nb"\r\n')[0] == [{"text": "  a\r\nb", "Your\nage": " 7"}]
    assert texts(read("text\na\ntext\nb\n")) == (["a", "text", "b"], [])
    assert texts(read("text\na; text\nb,\nc\n")) == (["a; text", "c"], [3])
    assert texts(read("Text\n\nid,text\n1,a\n")) == (["a"], [])


def test_a_bad_byte_costs_one_row_and_the_end_says_how_many(tmp_path):
    rows = [b"%d,fine\n" % number for number in range(400)]
    rows[110] = b"110,caf\xe9\n"
    done = shell("op-import --from csv --rejects bad", b"id,text\n" + b"".join(rows), cwd=tmp_path, status=1)
    first, last = done.errors.splitlines()
    assert first.startswith("op-import: <stdin>:112: the byte 0xe9")
    assert (len(loaded(done)), last) == (399, "op-import: rejected 1 of 400 rows")
    assert (tmp_path / "bad").read_bytes() == rows[110]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("csv", b'text\n"a\n\xe9"\nb\n'),
        ("tsv", b"text\n\na\0\nb\n"),
        ("txt", b"\n\n\xe9\nb\n"),
        ("json", b'[\n{"text":\n"\xe9"}, "b"]'),
        ("jsonl", b'\n\n{"text": "\xe9"}\n{"text": "b"}'),
    ],
)
def test_each_format_names_the_line_of_a_bad_byte(kind, content, read):
    assert texts(read(content, kind)) == (["b"], [3])


def test_an_encoding_that_the_file_contradicts_is_refused(read):
    with pytest.raises(InputError, match="marked as UTF-8, not cp1252; leave out --encoding"):
        read("\ufefftext\ncafé\n", encoding="cp1252")
    with pytest.raises(InputError, match="--encoding utf-16"):
        read("text\ncafé\n".encode("utf-16"))
    assert texts(read("text\ncafé\n".encode("utf-16"), encoding="utf-16")) == (["café"], [])


def test_a_misnamed_files_format_is_named(read):
    with pytest.raises(InputError, match="--from csv"):
        read("id;text\n1;a\n", "tsv")
    with pytest.raises(InputError, match="--from json"):
        read('[\n{"text": "a"}\n]', "jsonl")


def test_columns_by_number(read):
    table = b"007;Well, yes;tea\n008;No, never;coffee\n"
    first, _ = through("op-import --from csv --text-column 2 --id-column 1 --no-header", table)
    assert first == {"id": "007", "text": "Well, yes", "column_3": "tea"}
    assert texts(read("a\nb\n", has_header=False)) == (["a", "b"], [])
    with pytest.raises(InputError, match="column_1, column_2, column_3"):
        read(table, has_header=False)


@pytest.mark.parametrize("options", ["", "--text-column comment"])
def test_a_tab_separated_txt_is_told_from_plain_text(options, tmp_path):
    (tmp_path / "export.txt").write_text("id\tcomment\n1\tTea.\n")
    assert "--from tsv" in shell(f"op-import export.txt {options}", cwd=tmp_path, status=1).errors
    assert len(through("op-import export.txt --from text", cwd=tmp_path)) == 2


def test_a_workbooks_cells_become_strings(read):
    cells = [7, "a\nb", 0.1 + 0.2, True, datetime.date(2024, 2, 1), datetime.datetime(2024, 2, 1, 9, 30), "#N/A"]
    rows = [["Survey"], [], [None, "ID", "Text", *"abcde"], [None, *cells]]
    (record,), _ = read(workbook(Notes=[["Read me"]], Answers=rows), "xlsx")
    assert list(record.values()) == ["7", "a\nb", "0.3", "TRUE", "2024-02-01", "2024-02-01 09:30:00", "#N/A"]


def test_sheets(read):
    book = workbook(North=[["text"], ["a"]], South=[["text"], ["b"]])
    done = shell("op-import --from xlsx", book)
    assert (loaded(done), "--sheet chooses another: South" in done.errors) == ([{"text": "a"}], True)
    assert through("op-import --from xlsx --sheet south", book) == read(book, "xlsx", sheet="2")[0] == [{"text": "b"}]
    with pytest.raises(InputError, match="the sheets are: North, South"):
        read(book, "xlsx", sheet="East")
    with pytest.raises(InputError, match="damaged"):
        read(book[:500], "xlsx")


def test_opendocument(read):
    cell = "<table:table-cell office:value-type='string'><text:p>{}</text:p></table:table-cell>"
    row = f"<table:table-row>{cell}</table:table-row>"
    table = f"<table:table table:name='Posts'>{row.format('text')}{row.format('Café')}</table:table>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    assert texts(read(content.getvalue(), "ods")) == (["Café"], [])


def test_topic_columns_win_and_may_be_blank(read):
    table = 'text,a,b,c,Topics\nx,tea,coffee,"cocoa, chocolate",drinks\ny,tea,,,drinks\nz,,,,drinks\n'
    records, _ = read(table, columns=Columns(topic=("a", "b", "c")))
    assert [record.get("topics") for record in records] == [["tea", "coffee", ["cocoa", "chocolate"]], ["tea"], None]
    assert all(record["replaced"] == {"topics": "drinks"} for record in records)


def test_a_claim_is_never_split():
    table = b'text,motion,vote\nYes.,"Tea, vs coffee; is better",for\n'
    assert through("op-import --from csv --claim-column motion --gold-column vote", table) == [
        {"text": "Yes.", "topics": ["Tea, vs coffee; is better"], "gold": {"side": "for"}}
    ]


def test_plain_rows_stop_at_a_bad_one(tmp_path):
    (tmp_path / "labels.csv").write_text("id,side\n1,a\n2,b,c\n")
    with pytest.raises(InputError, match=r"labels.csv:3: the row has 3 cells"):
        read_rows(tmp_path / "labels.csv", "side")


PIECES = ["a", "é", "😀", "7", " ", '"', '"', ",", ";", "|", "\t", "\n", "\r\n", "\u2028", "text", "'", "\\"]
NAMES = ["a", "B b", "x,y", "two\nlines", 'say "so"', "text_2"]


@st.composite
def tables(draw, unwanted=()):
    def allowed(pieces):
        return st.sampled_from([piece for piece in pieces if not any(each in piece for each in unwanted)])

    header = draw(st.permutations(["text", *draw(st.lists(allowed(NAMES), max_size=3, unique=True))]))
    row = st.lists(st.lists(allowed(PIECES), max_size=5).map("".join), min_size=len(header), max_size=len(header))
    return header, draw(st.lists(row.filter(lambda cells: "".join(cells).strip()), max_size=6))


def check(result, header, rows, lines=None):
    """Each row comes back whole, up to the first line that a message names."""
    records, named = result
    expected = [dict(zip(header, row, strict=True)) for row in rows]
    if named and lines:
        whole = lines.index(min(named))
        assert records[:whole] == expected[:whole]
    else:
        assert (records, named) == (expected, [])


def written(header, rows, **dialect):
    """The table, and the line on which each row starts."""
    content, lines = io.StringIO(), []
    for row in [header, *rows]:
        lines.append(content.getvalue().count("\n") + 1)
        csv.writer(content, **dialect).writerow(row)
    return content.getvalue(), lines[1:]


@given(tables(), st.sampled_from(",;"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_random_csv(read, table, delimiter, quoting):
    # A single column does not show its delimiter.
    content, lines = written(*table, delimiter=delimiter if len(table[0]) > 1 else ",", quoting=quoting)
    check(read(content), *table, lines)


@given(tables(), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_random_quoted_tsv(read, table, quoting):
    content, lines = written(*table, delimiter="\t", quoting=quoting)
    check(read(content, "tsv"), *table, lines)


@given(tables(unwanted="\t\n"))
def test_random_unquoted_tsv(read, table):
    header, rows = table
    # Such a cell is just what a program that quotes would write, and is read so.
    assume(not any(re.fullmatch('".*"', cell) for row in rows for cell in row))
    content = "".join("\t".join(row) + "\n" for row in [header, *rows])
    check(read(content, "tsv"), header, rows, list(range(2, len(rows) + 2)))


# XML has no carriage return that openpyxl would write.
@given(tables(unwanted="\r"))
def test_random_xlsx(read, table):
    header, rows = table
    # openpyxl does not mark a cell of only spaces as one to keep.
    rows = [[cell if cell.strip() else "" for cell in row] for row in rows]
    check(read(workbook(Sheet=[header, *rows]), "xlsx"), header, rows)
