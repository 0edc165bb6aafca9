"""Dates as people write them, and the day, week, month or year that each falls in."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.records.cells import as_text

_NUMBER = re.compile(r"\d{1,20}(?:\.\d*)?")
_TIME = re.compile(
    r"(?:T|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?(?:\s?(?:Z|[A-Z]{2,4})\b)?(?:\s?[+-]\d\d:?(?:\d\d)?)?"
)
_EITHER_ORDER = re.compile(r"(?<![\d/-])(\d\d?)([/ -])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_WITH_DOTS = re.compile(r"(?<![\d.])(\d\d?)(\.) ?(\d\d?)\. ?(\d{4}|\d\d)(?!\d)")
# Days since 1899-12-30, as spreadsheets count them: 1954 to 2119.
_SPREADSHEET_DAYS = range(20_000, 80_000)
_SECONDS_A_DAY = 86_400
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 15)
_PARTS = {"year": 1, "month": 2, "week": 3, "day": 3}


def _spelt_out(number: str) -> str:
    """A number that stands for a date, in ISO form."""
    digits = number.partition(".")[0]
    if len(digits) in (4, 6, 8, 14) and digits.startswith(("18", "19", "20")):
        return "-".join(filter(None, (digits[:4], digits[4:6], digits[6:8])))
    if (value := int(digits)) in _SPREADSHEET_DAYS:
        return str(date(1899, 12, 30) + timedelta(value))
    if len(digits) < 9:
        return ""
    # Unix time, in seconds, milliseconds, microseconds or nanoseconds.
    while value >= 10**11:
        value //= 1000
    return str(date(1970, 1, 1) + timedelta(value // _SECONDS_A_DAY))


@lru_cache(maxsize=1 << 14)
def _parts(written: str, is_day_first: bool) -> tuple[int, ...]:
    """The year, month and day, as far as they are given."""
    from dateutil.parser import parse

    if numeric := _WITH_DOTS.search(written) or _EITHER_ORDER.search(written):
        first, mark, second, year = numeric.groups()
        day, month = (first, second) if is_day_first or mark == "." else (second, first)
        found = datetime.strptime(f"{year} {month} {day}", "%Y %m %d" if len(year) == 4 else "%y %m %d")
        return found.year, found.month, found.day
    # As a spreadsheet writes a month.
    if re.fullmatch(r"[A-Za-z]{3}-\d\d", written):
        return datetime.strptime(written, "%b-%y").timetuple()[:2]
    # What differs between two defaults was not written.
    one, other = (parse(written, default=default, ignoretz=True) for default in _DEFAULTS)
    given = [getattr(one, part) == getattr(other, part) for part in ("year", "month", "day")]
    return (one.year, one.month, one.day)[: [*given, False].index(False)]


def has_either_order(value: Any) -> bool:
    """Whether a value is written like 01/02/2024, so that the day may come first or the month."""
    return isinstance(value, str) and bool(_EITHER_ORDER.search(value))


def period(value: Any, unit: str, is_day_first: bool) -> str:
    """The period that a date is in: 2024-02-01, 2024-W05, 2024-02 or 2024. Unix times are in UTC, others as written."""
    text = as_text(value).strip()
    written = _spelt_out(text) if _NUMBER.fullmatch(text) else _TIME.sub(" ", text[:100]).strip()
    try:
        parts = _parts(written, is_day_first)
    except ValueError, OverflowError:
        order = f" with the {'day' if is_day_first else 'month'} first" if has_either_order(value) else ""
        raise RecordError(f'"{text[:60]}" is not a date{order}') from None
    if len(parts) < _PARTS[unit]:
        raise RecordError(f'the date "{text[:60]}" has no {("year", "month", "day")[len(parts)]}')
    if unit == "week":
        return "{}-W{:02}".format(*date(*parts).isocalendar())
    return "-".join(f"{part:02}" for part in parts[: _PARTS[unit]])


def day_number(name: str) -> int:
    """The ordinal of the first day of a period."""
    return date.fromisoformat(f"{name}-1" if "W" in name else f"{name}-01-01"[:10]).toordinal()
