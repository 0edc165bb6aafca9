import json
import random

import pytest
from helpers import TOPICS, loaded, shell, stated, through

from opinionkit import Side
from opinionkit.stance.threads.replies import find_parents, repeated_spans

OPENING = {"id": "1", "author": "ann", "text": "The Kindle is the best reader ever made, far better than the Kobo."}


def jointly(*replies, topics=TOPICS, **settings):
    posts = [OPENING, *({"id": str(i), "reply_to": "1"} | reply for i, reply in enumerate(replies, 2))]
    return list(Side(topics=topics, joint=True, **settings)(posts))


def quarrel(seed, posts=400, authors=60):
    """A thread in which few posts show a side, and replies mostly answer the other side."""
    rng, thread = random.Random(seed), []
    for number in range(posts):
        author = rng.randrange(authors)
        answered = [post for post in thread[-30:] if (post["author"] - author) % 2 or rng.random() < 0.2]
        side = TOPICS[author % 2]
        fields = {"id": number, "author": author, "reply_to": (answered and rng.choice(answered)["id"]) or None}
        thread.append(stated([f"+{side}"] * (rng.random() < 0.05), gold={"side": side}, **fields))
    return thread


def test_a_silent_post_gets_its_side_from_its_author_or_a_stated_agreement():
    posts = [
        stated(["+Kindle"] * 3, id=1, author="ann"),
        stated([], id=2, author="Ann"),
        stated([], id=3, author="bo", reply_to="1", agrees="no"),
        stated([], id=4, author="cy", reply_to=3, agrees=True),
        stated([], id=5, author="ann", debate="another"),
        stated(["+Kindle"] * 5, id=6, author="dee", reply_to=1),
        stated(["+Kobo"] * 3, id=7, author="[deleted]"),
        stated([], id=8, author="[deleted]"),
    ]
    records = through("op-side --method topic --joint", posts)
    assert [each["side"] for each in records] == ["Kindle", "Kindle", "Kobo", "Kobo", None, "Kindle", "Kobo", None]
    assert {"kind": "author", "side": "Kindle", "weight": 3, "post": 1} in records[1]["evidence"]
    assert [(each["kind"], each["side"], each["post"]) for each in records[3]["evidence"]] == [("reply", "Kobo", 3)]


def test_a_reply_link_alone_gives_no_side_and_does_not_move_the_parent():
    parent, *replies = jointly(*({"text": text} for text in ("", "[deleted]", "Thanks, where do I download it?")))
    assert [each["side"] for each in replies] == [None] * 3
    assert parent["confidence"] == pytest.approx(jointly()[0]["confidence"], abs=0.01)
    assert jointly({"text": "Thanks, where do I download it?"}, force=True)[1]["side"] in TOPICS


@pytest.mark.parametrize(
    ("text", "topics", "side"),
    [
        ("I agree completely.", TOPICS, "Kindle"),
        ("I agree completely.", [*TOPICS, "Nook"], "Kindle"),
        ("No, you are wrong. That is nonsense.", TOPICS, "Kobo"),
        ("No, you are wrong. That is nonsense.", [*TOPICS, "Nook"], None),
    ],
)
def test_a_reply_that_agrees_joins_its_parent(text, topics, side):
    assert jointly({"text": text}, topics=topics)[1]["side"] == side


@pytest.mark.parametrize(("parent", "reply_to"), [(1, 1.0), ("1", "1.0"), ("k9x", "t1_k9x"), ("t3_k9x", "k9x")])
def test_ids_link_as_exports_write_them(parent, reply_to):
    assert find_parents([{"id": parent}, {"id": "z", "reply_to": reply_to}]) == [None, 0]


def test_replies_that_link_to_nothing_are_mentioned():
    assert '1 posts, such as "7"' in shell("op-side --method topic --joint", [stated([], id=1, reply_to=7)]).errors


def test_a_repeated_sentence_is_a_quotation_in_the_later_post_only():
    said = "The Kindle is the best reader that I know."
    posts = [
        {"id": 9, "thread": "a", "author": "bo", "text": f"Hm. {said} Hardly."},
        {"id": 2, "thread": "a", "author": "ann", "text": said},
        {"id": 11, "thread": "a", "author": "ann", "text": said},
        {"id": 12, "thread": "b", "author": "cy", "text": said},
    ]
    assert [list(each) for each in repeated_spans(posts, [None] * 4)] == [[(4, 4 + len(said))], [], [], []]


def test_replies_in_a_circle_end():
    posts = [stated(["+Kobo"], id=1, reply_to=2), stated([], id=2, reply_to=1)]
    assert [each["side"] for each in Side("topic", joint=True, force=True)(posts)] == ["Kobo", "Kindle"]


def test_a_thread_that_is_evenly_split_decides_nothing():
    posts = [stated(["+Kindle"], author="ann"), stated(["+Kobo"], author="ann"), stated([], author="ann")]
    assert [each["side"] for each in Side("topic", joint=True)(posts)] == ["Kindle", "Kobo", None]


def test_a_quarrel_is_decided_whatever_the_order():
    posts, side = quarrel(0), Side("topic", joint=True, force=True)
    records = list(side(posts))
    assert sum(each["side"] == each["gold"]["side"] for each in records) > 0.9 * len(posts)
    assert sorted(side(random.Random(0).sample(posts, len(posts))), key=lambda each: each["id"]) == records


def test_the_time_limit_is_reported():
    done = shell("op-side --method topic --joint --force --time-limit 0.0001", quarrel(1))
    assert "hit the time limit" in done.errors
    assert {each["side"] for each in loaded(done)} == set(TOPICS)


def test_op_train_joint_learns_that_a_forums_replies_agree(tmp_path):
    posts = [
        {"id": f"{i}{kind}", "reply_to": f"{i}a" if kind == "b" else None, "text": text, "gold": {"side": side}}
        for i, side in enumerate(TOPICS * 12)
        for kind, text in (("a", f"I love my {side}."), ("b", "Mine came on Tuesday."))
    ]
    shell("op-train joint --topic Kindle --topic Kobo -o mine.json", posts, cwd=tmp_path)
    assert json.loads((tmp_path / "mine.json").read_text())["threads"]["replies"][2] > 0
    records = through("op-side --topic Kindle --topic Kobo --joint --force --model mine.json", posts[:4], cwd=tmp_path)
    assert [each["side"] for each in records] == ["Kindle", "Kindle", "Kobo", "Kobo"]
