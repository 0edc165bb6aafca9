import json

from helpers import loaded, shell, through


def listing(*children):
    return {"kind": "Listing", "data": {"after": None, "children": [{"kind": "t1", "data": each} for each in children]}}


THREAD = listing(
    {"id": "a", "body": "Tea.", "replies": listing({"id": "b", "body": "Coffee.", "replies": ""})},
    {"id": "c", "body": "Cocoa.", "replies": ""},
)
POSTS = [("a", "Tea."), ("b", "Coffee."), ("c", "Cocoa.")]


def posts(options, content):
    return [(record["id"], record["text"]) for record in through(f"op-import {options}", content.encode())]


def test_a_reddit_thread_with_its_replies():
    thread = json.dumps([THREAD], indent=1)
    assert posts("--from json --records data.children --text-column data.body --id-column data.id", thread) == POSTS
    assert posts("--from json --records Data.children.data --text-column body", thread) == POSTS


def test_twitters_archive_and_pages():
    tweets = [{"tweet": {"id": identity, "full_text": text}} for identity, text in POSTS]
    archive = f"window.YTD.tweets.part0 = {json.dumps(tweets, indent=2)}"
    assert posts("--from json --records tweet --text-column full_text", archive) == POSTS
    pages = "".join(
        json.dumps({"data": [{"id": identity, "text": text}], "meta": {}}) + "\n" for identity, text in POSTS
    )
    assert posts("--from jsonl --records data", pages) == POSTS


def test_a_wrong_path_lists_the_right_ones():
    thread = json.dumps(THREAD).encode()
    assert "data.children; --records names" in shell("op-import --from json", thread, status=1).errors
    assert "after, children" in shell("op-import --from json --records data.posts", thread, status=1).errors


def test_a_bad_record_in_a_list_costs_no_other():
    content = b'{"posts": [\n{"text": "a", "n": 18446744073709551617},\n{"text": NaN},\n{"text": "b"}]}'
    done = shell("op-import --from json --records posts", content, status=1)
    assert loaded(done) == [{"text": "a", "n": 18446744073709551617}, {"text": "b"}]
    assert "<stdin>:3: NaN" in done.errors


def test_an_array_within_the_array_is_a_row_and_not_two_posts():
    done = shell("op-import --from json", b'[["post","ana"]]', status=1)
    assert (done.stdout, "--no-header" in done.errors) == (b"", True)
    assert through("op-import --from json --no-header --text-column 1", b'[["post","ana"]]') == [
        {"text": "post", "column_2": "ana"}
    ]
    assert through("op-import --from json", b'["a", "b"]') == [{"text": "a"}, {"text": "b"}]
