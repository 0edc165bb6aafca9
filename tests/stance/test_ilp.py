import gc
import random
from itertools import product

import pytest
from helpers import TOPICS, loaded, shell, stated, through

from opinionkit import Side
from opinionkit.stance.ilp import Link, solve


def test_many_posts_in_one_model_match_the_two_sums():
    rng = random.Random(0)
    posts = [[rng.choice("+-=") + rng.choice(TOPICS) for _ in range(rng.randrange(6))] for _ in range(400)]
    for targets, record in zip(posts, Side("topic")(map(stated, posts)), strict=True):
        w, u = targets.count("+Kindle") + targets.count("-Kobo"), targets.count("-Kindle") + targets.count("+Kobo")
        assert record["side"] == ("Kindle" if w > u else "Kobo" if u > w else None)


def test_the_smallest_margin_counts_beside_the_largest():
    assert solve([10**9, -1, 1, -(10**9)]) == ([0, 1, 0, 1], True)


@pytest.mark.parametrize("seed", range(25))
def test_linked_variables_match_brute_force(seed):
    rng = random.Random(seed)
    margins = [rng.randint(-30, 30) * rng.randrange(2) for _ in range(8)]
    links = [Link(*rng.sample(range(8), 2), rng.random() < 0.5, rng.randint(1, 25)) for _ in range(12)]

    def cost(sides):
        broken = sum(link.weight for link in links if (sides[link.first] == sides[link.second]) != link.is_same)
        return broken + sum(margin * side for margin, side in zip(margins, sides, strict=True))

    sides, is_best = solve(margins, links)
    assert is_best
    assert cost(sides) == min(map(cost, product((0, 1), repeat=8)))


def test_a_silent_post_gets_its_side_from_the_thread():
    posts = [
        stated(["+Kindle"] * 3, id=1, author="ann"),
        stated([], id=2, author="Ann"),
        stated([], id=3, author="bo", reply_to="1"),
        stated([], id=4, author="cy", reply_to=3, agrees=True),
        stated([], id=5, author="ann", debate="another"),
        stated(["+Kindle"] * 3, id=6, author="dee", reply_to=1),
        stated(["+Kobo"] * 3, id=7, author="[deleted]"),
        stated([], id=8, author="[deleted]"),
    ]
    records = through("op-side --method topic --joint", posts)
    assert [each["side"] for each in records] == ["Kindle", "Kindle", "Kobo", "Kobo", None, "Kindle", "Kobo", None]
    assert records[1]["evidence"] == [{"kind": "author", "side": "Kindle", "weight": 2, "post": 1}]
    assert records[3]["evidence"] == [{"kind": "reply", "side": "Kobo", "weight": 1, "post": 3}]


def test_a_thread_that_is_evenly_split_decides_nothing():
    posts = [stated(["+Kindle"], author="ann"), stated(["+Kobo"], author="ann"), stated([], author="ann")]
    assert [each["side"] for each in Side("topic", joint=True)(posts)] == ["Kindle", "Kobo", None]


def test_the_time_limit_is_reported():
    rng = random.Random(0)
    posts = [
        stated(["+Kindle"] * (number == 0), id=number, author=rng.randrange(150), reply_to=rng.randrange(number + 1))
        for number in range(900)
    ]
    done = shell("op-side --method topic --joint --time-limit 0.01", posts)
    assert "hit the time limit" in done.errors
    assert len(loaded(done)) == len(posts)


def test_a_solver_is_freed_without_a_garbage_collection():
    gc.collect()
    gc.disable()
    try:
        assert solve([3, -2])[0] == [0, 1]
        assert not [each for each in gc.get_objects() if type(each).__name__ == "SolverCbc"]
    finally:
        gc.enable()
