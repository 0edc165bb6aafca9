"""--by, and the dates that it reads."""

import pytest
from helpers import sided

from opinionkit import InputError, RecordError, tabulate


def groups(values, by, **options):
    rows = tabulate("sides", [sided("Kobo", when=value) for value in values], by=[by], **options)
    return [(row[by], row["count"]) for row in rows if row["count"]]


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-14",
        "2024-03-14T23:30:00-08:00",
        "2024-03-14 09:30:00.123Z",
        "2024/3/14",
        "14/03/2024 09:30",
        "3/14/24 9:30 PM",
        "14.03.2024",
        "14 March 2024",
        "March 14th, 2024 at 9:30pm",
        "14-Mar-24",
        "Thu Mar 14 09:30:00 +0000 2024",
        "Thu, 14 Mar 2024 09:30:00 GMT",
        20240314,
        45365,
        1710408600,
        "1710408600.0",
        1710408600123,
        1710408600123456789,
    ],
)
def test_one_day_as_people_write_it(written):
    assert groups([written], "when:day") == [("2024-03-14", 1)]


def test_periods_are_in_order_and_blanks_come_last():
    assert groups(["April 2007", None, "Dec-06", "2007-04", " "], "when:month") == [
        ("2006-12", 1),
        ("2007-04", 2),
        (None, 2),
    ]
    assert groups(["2024-12-30", "2024-12-29"], "when:week") == [("2024-W52", 1), ("2025-W01", 1)]
    assert groups([2024, "01/02/2024"], "when:year") == [("2024", 2)]
    assert groups(["b", 10, 9, "A"], "when") == [("9", 1), ("10", 1), ("A", 1), ("b", 1)]


def test_the_order_of_day_and_month_is_never_guessed():
    assert groups(["01/02/2024", "13/02/2024"], "when:month") == [("2024-02", 2)]
    assert groups(["01/02/2024", "01/13/2024"], "when:month") == [("2024-01", 2)]
    assert groups(["01/02/2024"], "when:month", date_order="dmy") == [("2024-02", 1)]
    with pytest.raises(InputError, match="--date-order"):
        groups(["01/02/2024"], "when:month")
    with pytest.raises(RecordError, match="with the day first"):
        groups(["13/02/2024", "02/13/2024"], "when:month")


@pytest.mark.parametrize("written", ["yesterday", "March 14", "2024", 17, "2024-02-30", "9:30", True, [1]])
def test_what_has_no_month_is_refused(written):
    with pytest.raises(RecordError, match='"when"'):
        groups([written], "when:month")


def test_several_fields_and_one_that_no_record_has():
    [row, *_] = tabulate("sides", [sided("Kobo", user={"Town": "Ely"}, count=3)], by=["user.town", "count"])
    assert (row["user.town"], row["by_count"], row["count"]) == ("Ely", "3", 0)
    with pytest.raises(InputError, match="the fields are: text, topics, side, when"):
        groups(["2024"], "date:month")
