"""--topic wins over a record's own topics, in every tool."""

import pytest
from helpers import shell, stated, through

FLAGS = "--topic Kindle --topic Kobo"
POST = stated(["+Kindle", "-Kobo"], side="Kindle", gold={"side": "Kindle"})


@pytest.mark.parametrize("command", ["op-mine", "op-eval side --json", "op-report"])
@pytest.mark.parametrize("own", [["tea", "coffee"], ["gadgets"], "gadgets"])
def test_the_flag_wins(command, own):
    assert shell(f"{command} {FLAGS}", [POST | {"topics": own}]).stdout == shell(command, [POST]).stdout


def test_the_flag_wins_over_a_column_called_topics():
    table = b"text,Topics\nI love the Kindle.,gadgets\n"
    (record,) = through(f"op-import --from csv {FLAGS}", table)
    assert (record["topics"], record["replaced"]) == (["Kindle", "Kobo"], {"topics": "gadgets"})
    (record,) = through(f"op-import --from csv | op-side {FLAGS}", table)
    assert (record["side"], record["replaced"]) == ("Kindle", {"topics": ["gadgets"]})


def test_op_import_takes_one_source_of_at_most_twenty_topics():
    assert "not both" in shell(f"op-import --from csv {FLAGS} --topic-column a", status=2).errors
    assert "at most 20" in shell(f"op-import --from csv {' --topic-column a' * 21}", status=2).errors
