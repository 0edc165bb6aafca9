import gc
import random
from itertools import combinations, product

import numpy as np
import pytest
from helpers import TOPICS, stated

from opinionkit import Side
from opinionkit.stance.ilp import Link, solve, value
from opinionkit.stance.threads.solver import best_sides


def problem(seed, nodes, sides, links):
    rng = random.Random(seed)
    scores = np.array([[rng.randint(-30, 30) * rng.randrange(2) / 10 for _ in range(sides)] for _ in range(nodes)])
    pairs = rng.sample(list(combinations(range(nodes), 2)), links)
    return scores, [Link(*pair, rng.choice([-1, -1, 1]) * rng.randint(1, 25) / 10) for pair in pairs]


def test_many_posts_in_one_model_match_the_two_sums():
    rng = random.Random(0)
    posts = [[rng.choice("+-=") + rng.choice(TOPICS) for _ in range(rng.randrange(6))] for _ in range(400)]
    for targets, record in zip(posts, Side("topic")(map(stated, posts)), strict=True):
        w, u = targets.count("+Kindle") + targets.count("-Kobo"), targets.count("-Kindle") + targets.count("+Kobo")
        assert record["side"] == ("Kindle" if w > u else "Kobo" if u > w else None)


def test_the_smallest_margin_counts_beside_the_largest():
    scores = np.array([[1e5, 0], [0, 1e-4], [1e-4, 0], [0, 1e5]])
    assert solve(scores, start=[1, 0, 1, 0]) == [0, 1, 0, 1]


@pytest.mark.parametrize(("nodes", "sides"), [(9, 2), (7, 3)])
@pytest.mark.parametrize("seed", range(12))
def test_the_program_and_its_reductions_match_brute_force(seed, nodes, sides):
    scores, links = problem(seed, nodes, sides, links=6 + seed)
    best = max(value(scores, links, each) for each in product(range(sides), repeat=nodes))
    assert value(scores, links, solve(scores, links)) == pytest.approx(best)
    assert value(scores, links, best_sides(scores, links, 60)[0]) == pytest.approx(best)


def test_a_time_limit_gives_no_worse_than_the_start():
    scores, links = problem(0, 200, 2, links=900)
    start, is_in_time = best_sides(scores, links, 0)
    assert not is_in_time
    assert value(scores, links, start) > value(scores, links, scores.argmax(1))
    assert value(scores, links, solve(scores, links, start, seconds=0.001)) >= value(scores, links, start)


def test_a_solver_is_freed_without_a_garbage_collection():
    gc.collect()
    gc.disable()
    try:
        assert solve(np.array([[3.0, 0], [0, 2]])) == [0, 1]
        assert not [each for each in gc.get_objects() if type(each).__name__ == "SolverCbc"]
    finally:
        gc.enable()
