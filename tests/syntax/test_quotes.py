import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinionkit.syntax.quotes import direct_quotations


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('"No," she said. "Never."', ['"No,"', '"Never."']),
        ("He wrote: \u201cIt\u2019s \u2018odd\u2019.\u201d", ["\u201cIt\u2019s \u2018odd\u2019.\u201d"]),
        ("He said: 'The workers' pay isn't fair.' We left.", ["'The workers' pay isn't fair.'"]),
        ("He said ``no'' and \u00abnon\u00bb.", ["``no''", "\u00abnon\u00bb"]),
        ("He said &quot;no&quot;.", ["&quot;no&quot;"]),
        ('He said: "One.\n\n"Two."\n\nThree.', ['"One.\n\n"Two."']),
        ('He said: "One.\r\n"Two."\r\nThree.', ['"One.\r\n"Two."']),
        ('He said: "One.\n\nTwo." Three.', ['"One.\n\nTwo."']),
        ('He said: "One.\n\nShe said "two".', ['"One.', '"two"']),
        ('He said "the 17" wheels are fine" to me.', ['"the 17" wheels are fine"']),
        ("The 17\" and 18\" wheels of the '90s, and the boys' rock 'n' roll.", []),
        ('"A whole cell of a spreadsheet."', []),
    ],
)
def test_quotations_are_found_with_their_marks(text, quoted):
    assert [text[each["start"] : each["end"]] for each in direct_quotations(text)] == quoted


@given(st.text("\"'`\u201c\u201d aA1.\n&;<>"))
def test_quotations_are_in_order_and_inside_the_text(text):
    edges = [each[edge] for each in direct_quotations(text) for edge in ("start", "end")]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
