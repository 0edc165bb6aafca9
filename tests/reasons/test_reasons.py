"""op-reasons, and its table."""

import pytest
from helpers import lines, parsed, shell, span, through

from opinionkit import InputError, Reasons, tabulate
from opinionkit.reasons import sampling
from opinionkit.reasons.candidates import candidates
from opinionkit.stance.topics import debate_between

CLAIM = ["Homework should be banned"]
SAME = [
    [
        "Homework causes stress.",
        "Pupils get stressed and anxious over homework.",
        "It puts too much pressure on children and harms their mental health.",
    ],
    [
        "Homework takes time away from the family.",
        "Children need free time with their parents.",
        "Evenings should be spent together as a family.",
    ],
    ["Pupils just copy the answers from each other.", "Homework encourages cheating, since answers are easy to copy."],
]
NO_REASON = [
    "Hello everyone, and thanks for reading!",
    "Hello everyone!",
    "I totally agree.",
    "I agree, homework should be banned.",
    "Homework is the worst.",
    "Homework is awful!",
    "> Homework causes stress.",
    "Printing worksheets destroys forests.",
]


def post(text, side="for", **fields):
    return parsed(text, topics=CLAIM, side=side, **fields)


@pytest.fixture(scope="module")
def posts():
    return [post(text) for text in [*(text for same in SAME for text in same), *NO_REASON]]


def labels(records):
    return [[reason["label"] for reason in record["reasons"]] for record in records]


def test_posts_that_make_one_point_share_a_label_and_the_others_have_none(posts):
    found = iter(labels(Reasons()(posts)))
    for same in SAME:
        [[label]] = {tuple(next(found)) for _ in same}
        assert label in same
    assert list(found) == [[]] * len(NO_REASON)


def test_a_reason_points_to_its_sentence_and_stays_on_its_side(posts):
    text = "Good morning. Homework makes children very stressed."
    *_, own, other, neither = Reasons()([*posts, post(text), post(text, "against"), post(text, None)])
    [reason] = own["reasons"]
    assert text[reason["start"] : reason["end"]] == "Homework makes children very stressed."
    assert other["reasons"] == neither["reasons"] == []


def test_the_tool_agrees_with_the_stage_in_any_order(posts):
    assert through("op-reasons --threads 1", posts[::-1])[::-1] == list(Reasons(threads=3)(posts))


def test_beyond_the_sample_sentences_join_the_closest_group(posts, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_SENTENCES", 12)
    many = [
        post(f"{start} homework {end}")
        for start in ("", "Daily", "Long", "Maths", "Hard", "Most", "Extra")
        for end in ("causes stress.", "makes pupils stressed.", "steals family time.", "leaves no time for the family.")
    ]
    found = labels(Reasons()(many))
    assert found == labels(Reasons()(many[::-1]))[::-1]
    assert all(("stress" in label) == ("stress" in record["text"]) for [label], record in zip(found, many, strict=True))


def test_the_table_can_be_edited_and_given_back(posts, tmp_path):
    table = shell("op-reasons | op-tally reasons --format csv", posts).stdout.decode()
    [stress] = set(SAME[0]) & {row["reason"] for row in tabulate("reasons", Reasons()(posts))}
    (tmp_path / "points.csv").write_text(table.replace(stress, "Stress and anxiety"))
    (tmp_path / "posts.jsonl").write_bytes(lines([*posts, post(SAME[0][0], "against")]))
    rows = through("op-reasons --points points.csv posts.jsonl | op-tally reasons --format jsonl", cwd=tmp_path)
    assert {"debate": CLAIM[0], "side": "for", "reason": "Stress and anxiety", "count": 3, "share": 0.1875} in rows
    assert {row["side"] for row in rows} == {"for"}


def test_points_from_a_list_or_a_text_file(posts, tmp_path):
    (tmp_path / "points.txt").write_bytes(b"\xef\xbb\xbf- It is stressful\r\n\r\n2. It encourages cheating\r\n")
    found = labels(Reasons(points=tmp_path / "points.txt")(posts))
    assert found == labels(Reasons(points=["It is stressful", "It encourages cheating"])(posts))
    assert (found[0], found[7], found[-1]) == (["It is stressful"], ["It encourages cheating"], [])
    with pytest.raises(InputError, match="no reasons"):
        Reasons(points=[])


def test_what_is_missing_is_named():
    assert "run op-parse first" in shell("op-reasons", [{"text": "Hi", "side": None}], status=1).errors
    assert "run op-side first" in shell("op-reasons", [parsed("Hi")], status=1).errors
    assert "run op-reasons first" in shell("op-tally reasons", [post("Hi")], status=1).errors


def test_a_long_post_on_products_offers_only_what_is_about_them_and_speaks_for_its_side():
    wanted = ["The Kobo has a sharp screen.", "It lasts for weeks."]
    text = " ".join(["My sister moved to Leeds in spring.", *wanted, "The Kindle shop is huge.", "Trains run late."])
    evidence = [{"kind": "reader", "side": "Kindle", "weight": 1, **span(text, "The Kindle shop is huge.")}]
    found = candidates(parsed(text, evidence=evidence), debate_between(["Kindle", "Kobo"]), "Kobo")
    assert [each.label for each in found] == wanted
