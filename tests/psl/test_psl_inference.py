import os
import tarfile
from pathlib import Path

import numpy as np
import pytest

from opinionkit.errors import InputError
from opinionkit.psl import Database, infer, parse_rules

CHOICE = """
3: Item(I) & Option(C) & Easy(I) & Hint(I, C) -> Pick(I, C) ^2
0.7: Item(I) & Option(C) & !Easy(I) & Rumour(I, C) -> Pick(I, C) ^2
0.4: Pick(I, C) & Rumour(I, D) & Hint(I, E) & C != D -> Pick(I, D) | Pick(I, E) ^2
2: Short(I) -> Easy(I) ^2
0.3: !Easy(I) ^2
0.5: !Pick(I, C) ^2
Pick(I, +C) <= 1 .
"""
SHRINK = parse_rules("3: Seen(A) -> Real(A) ^2\n1: !Real(A) ^2")


def solve_choices(program, seeds, name=int):
    """One problem for each seed, solved together. Returns all that is known of each, as bytes."""
    database, owners = Database(), []
    for item, seed in enumerate(seeds):
        random = np.random.default_rng(seed)
        rows = [(name(item), name(len(owners) + option)) for option in range(random.integers(2, 11))]
        owners += [seed] * len(rows)
        database.observe("Item", [(name(item),)])
        database.observe("Short", [(name(item),)], random.random())
        database.observe("Option", [row[1:] for row in rows])
        for predicate in ("Hint", "Rumour"):
            chosen = [rows[index] for index in random.permutation(len(rows))[: random.integers(len(rows) + 1)]]
            database.observe(predicate, chosen, random.random(len(chosen)))
        database.target("Easy", [(name(item),)])
        database.target("Pick", rows)
    solution = infer(program, database)
    assert solution.converged
    results = np.column_stack([solution.values("Pick"), solution.support("Pick")])
    return {seed: results[np.array(owners) == seed].tobytes() for seed in seeds}


@pytest.mark.parametrize("text", [CHOICE, CHOICE.replace("^2", "")], ids=["squared", "linear"])
def test_neighbours_never_change_a_bit_of_the_answer(text):
    program = parse_rules(text)
    together = solve_choices(program, range(60))
    assert solve_choices(program, range(59, -1, -1), name=lambda number: f"c{number}") == together
    for seed in range(20):
        assert solve_choices(program, [seed]) == {seed: together[seed]}


@pytest.mark.parametrize("body", ["Item(I) & Option(C)", "Kind(I, K) & Kind(C, K)"])
def test_many_problems_are_never_crossed_with_each_other(body):
    numbers = np.arange(100_000)[:, None]  # Crossed, these would not fit in memory.
    database = Database()
    database.observe("Item", numbers)
    database.observe("Option", numbers)
    database.observe("Kind", np.hstack([numbers, numbers % 2]))
    database.target("Pick", np.hstack([numbers, numbers]))
    assert infer(parse_rules(f"1: {body} -> Pick(I, C)"), database).values("Pick").min() == 1


def test_only_the_component_with_contradictory_hard_rules_is_unsettled():
    database = Database()
    database.observe("Must", [("a",), ("b",)])
    database.observe("Never", [("b",)])
    database.target("Do", [("a",), ("b",)])
    solution = infer(parse_rules("Must(A) -> Do(A) .\nNever(A) -> !Do(A) ."), database, max_iterations=505)
    assert not solution.converged
    assert solution.settled("Do").tolist() == [True, False]
    assert solution.values("Do")[0] == pytest.approx(1, abs=1e-4)


def test_too_few_iterations_are_reported():
    database = Database()
    database.observe("Seen", [("a",)], [0.8])
    database.target("Real", [("a",)])
    assert not infer(SHRINK, database, max_iterations=1).converged
    with pytest.raises(InputError, match="must be positive"):
        infer(SHRINK, database, max_iterations=0)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_values_follow_the_rows_as_given_at_any_scale_of_weights(scale):
    database = Database()
    database.observe("SEEN", [("b",), (7,), ("b",), (10**30,), (-4,)], [0.4, 0.8, 0.4, 1, 0.2])
    database.target("real", [("7",), ("07",), ("b",), (str(10**30),)])
    database.target("Real", np.array([[-4], [7]], dtype=np.int8))
    solution = infer(SHRINK.with_weights([3 * scale, scale]), database)
    assert solution.values("Real") == pytest.approx([0.6, 0, 0.3, 0.75, 0.15, 0.6], abs=1e-3)
    assert solution.support("Real")[:, 0] / scale == pytest.approx([2.4, 0, 1.2, 3, 0.6, 2.4])


def test_wide_rows_of_large_numbers_do_not_collide():
    rows = np.random.default_rng(0).integers(2**31 - 3, 2**31, (40, 6))
    database = Database()
    database.observe("Seen", rows[:20])
    database.target("Real", rows)
    values = infer(parse_rules("1: Seen(A, B, C, D, E, F) -> Real(A, B, C, D, E, F)"), database).values("Real")
    assert values.tolist() == [row in rows[:20].tolist() for row in rows.tolist()]


def test_nothing_to_do():
    assert infer(parse_rules(""), Database()).converged
    assert infer(SHRINK, Database()).support("Real").shape == (0, 2)
    database = Database()
    database.target("Real", [("a",)])
    database.target("Unused", [("a", "b")])
    solution = infer(SHRINK.with_weights([0, 0]), database)
    assert (solution.values("Real").tolist(), solution.values("Unused").tolist()) == ([0], [0])
    with pytest.raises(InputError, match="Typo is neither"):
        solution.values("Typo")


@pytest.mark.parametrize(
    ("predicate", "rows", "values", "message"),
    [
        ("Seen", [("a",)], [1.5], "between 0 and 1"),
        ("Seen", [("a",)], [float("nan")], "between 0 and 1"),
        ("Seen", [("a",)], [1, 1], "one number for each"),
        ("Seen", ["ab"], None, "tuples of one length"),
        ("Seen", np.arange(3), None, "tuples of one length"),
        ("Seen", [("a",), ("a", "b")], None, "tuples of one length"),
        ("Seen", np.ones((1, 1)), None, "strings or integers"),
        ("Seen", [("a", "b")], None, "arity 1 in the rules but 2"),
        ("Real", [("a", "b")], None, "arity 2 but earlier"),
        ("Seen", [("a",), ("a",)], [0, 1], r"seen\(a\) is observed with two different values"),
        ("Real", [("a",)], None, r"real\(a\) is both observed and a target"),
    ],
)
def test_bad_data(predicate, rows, values, message):
    database = Database()
    database.target("Real", [("a",)])
    with pytest.raises(InputError, match=message):
        database.observe(predicate, rows, values)
        infer(SHRINK, database)


@pytest.mark.skipif("OPINIONKIT_DATA" not in os.environ, reason="OPINIONKIT_DATA names no data folder")
def test_acquaintances_agree_with_psl():
    program = parse_rules("""
        20: Lived(A, L) & Lived(B, L) & (A != B) -> Knows(A, B) ^2
        5: Lived(A, L) & Lived(B, M) & (A != B) & (L != M) -> !Knows(A, B) ^2
        10: Likes(A, T) & Likes(B, T) & (A != B) -> Knows(A, B) ^2
        5: Knows(A, B) & Knows(B, C) & (A != C) -> Knows(A, C) ^2
        5: !Knows(A, B) ^2
        Knows(A, B) = Knows(B, A) .
    """)
    folder = Path(os.environ["OPINIONKIT_DATA"]) / "psl"
    expected = np.loadtxt(folder / "acquaintances-expected.tsv")
    database = Database()
    database.target("Knows", expected[:, :2].astype(int))
    with tarfile.open(folder / "acquaintances.tar.gz") as archive:
        for predicate in ("knows", "likes", "lived"):
            table = np.loadtxt(archive.extractfile(f"psl-acquaintances/full/{predicate}_obs.txt"))
            database.observe(predicate, table[:, :2].astype(int), table[:, 2] if table.shape[1] > 2 else None)
    solution = infer(program, database)
    assert solution.converged
    assert solution.values("Knows") == pytest.approx(expected[:, 2], abs=0.001)
