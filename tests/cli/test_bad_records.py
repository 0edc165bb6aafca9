import json

import pytest
from helpers import lines, loaded, shell, stated, through

from opinionkit.records import jsonl

GOOD = stated(["+Kindle", "-Kobo"])


def with_word(**changes):
    record = json.loads(json.dumps(GOOD))
    record["sentences"][0]["words"][0].update(changes)
    return record


BAD = {
    "op-parse": [
        (b'{"text": "cut', "broken JSON"),
        (b"[1, 2]", "not a JSON object"),
        (b"id,text", "convert CSV"),
        (b'{"body": "a"}', 'no "text" (the fields are: body)'),
        (b'{"text": 5}', '"text" is not a string'),
        (b'{"text": "a", "score": NaN}', "NaN"),
        (b'{"text": "\\ud83d"}', "lone surrogate"),
        (b'{"text": "caf\xe9"}', "--encoding"),
        (b'{"text": "a", "x": %s%s}' % (b"[" * 300, b"]" * 300), "nested more than 200"),
        (b'{"text": "%s"}' % (b"a" * 5_000_001), "longer than 5,000,000"),
    ],
    "op-pair --method rules": [
        ({"text": "a"}, 'no "sentences"; run op-parse first'),
        (with_word(head=2), "cycle"),
        (with_word(head=9), "outside"),
        (with_word(end=99), "outside the text"),
        (with_word(text="other"), "offsets count code points"),
        (with_word(lemma=None), "lemma"),
    ],
    "op-side --method topic": [
        ({"text": "a", "topics": ["a", "b"]}, 'no "opinions"; run op-pair first'),
        (GOOD | {"topics": None}, "give --topic or --claim"),
        (GOOD | {"topics": ["a"]}, "exactly two topics, not 1"),
        (GOOD | {"topics": ["a", "b", "c"]}, "exactly two topics, not 3"),
        (GOOD | {"topics": ["Kobo", " kobo"]}, "must differ"),
        (GOOD | {"topics": ["Kobo", [7]]}, "a name or a list of names"),
        (GOOD | {"opinions": [{"text": "x", "start": 50, "end": 51}]}, "outside the text"),
    ],
}


@pytest.mark.parametrize("command", BAD)
def test_each_bad_record_gets_one_line_with_its_cause(command):
    bad = [line + b"\n" if isinstance(line, bytes) else lines([line]) for line, _ in BAD[command]]
    done = shell(command, lines([GOOD]) + b"".join(bad) + lines([GOOD]), status=1)
    assert len(loaded(done)) == 2
    for number, (message, (_, cause)) in enumerate(zip(done.errors.splitlines(), BAD[command], strict=True), 2):
        assert f"<stdin>:{number}: " in message
        assert cause in message


def test_after_twenty_messages_the_rest_are_counted():
    messages = shell("op-concede", b"{\n" * 25, status=1).errors.splitlines()
    assert len(messages) == 21
    assert "5 more" in messages[-1]


def test_strict_stops_at_the_first_bad_record():
    done = shell("op-concede --strict", lines([GOOD]) + b"{\n{\n" + lines([GOOD]), status=1)
    assert (len(loaded(done)), done.errors.count("\n")) == (1, 1)


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (json.dumps([GOOD, GOOD], indent=2).encode(), "op-import --from json"),
        (json.dumps(GOOD, indent=2).encode(), "op-import --from json"),
        (lines([GOOD]).decode().encode("utf-16"), "--encoding utf-16"),
    ],
    ids=["array", "pretty", "utf-16"],
)
def test_another_format_gets_one_message_with_the_remedy(content, remedy):
    (message,) = shell("op-concede", content, status=1).errors.splitlines()
    assert remedy in message


def test_marks_line_ends_and_blank_lines_change_nothing():
    line = json.dumps(GOOD | {"note": "a\u2028b"}, ensure_ascii=False).encode()
    untidy = b"\xef\xbb\xbf" + line + b"\r\n\r\n  \n\xef\xbb\xbf" + line
    assert shell("op-concede", untidy).stdout == shell("op-concede", line + b"\n" + line + b"\n").stdout


def test_long_numbers_keep_their_digits():
    numbers = b'"n":18446744073709551617,"price":0.12345678901234567890123'
    assert numbers in shell("op-import --from jsonl", b'{%s,"text":""}' % numbers).stdout


def test_empty_text_has_no_sentences_and_no_side():
    posts = [{"text": text} for text in ("", " \n", None)]
    for record in through("op-parse | op-pair | op-concede | op-sources | op-side --force --topic a --topic b", posts):
        assert (record["sentences"], record["opinions"], record["side"]) == ([], [], None)


def test_a_users_own_label_survives_any_number_of_runs():
    command = "op-side --method topic | op-side --method topic --min-confidence 1 | op-side --method topic"
    (record,) = through(command, [stated(["+Kindle", "+Kindle", "+Kobo"], side="my label")])
    assert record["side"] == "Kindle"
    assert record["replaced"]["side"] == "my label"
    assert through("op-side --method topic", [stated(["+Kobo"], side="Kobo")])[0]["replaced"] == {"side": "Kobo"}


def test_a_line_over_the_limit_is_refused_without_being_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 100)
    monkeypatch.setattr(jsonl, "READ_BYTES", 16)
    (tmp_path / "long.jsonl").write_bytes(b'{"a":1}\n' + b"x" * 10_000 + b'\n{"b":2}')
    found = [line for batch in jsonl.line_batches(tmp_path / "long.jsonl") for line in batch]
    assert [(line.number, line.is_cut) for line in found] == [(1, False), (2, True), (3, False)]
    assert len(found[1].content) <= 16
