import numpy as np
import pytest

from opinionkit.errors import InputError
from opinionkit.psl import Database, infer, learn_weights, parse_rules

RULES = """\
1: Good(I, C) -> Pick(I, C) ^2   # good: usually right
1: Noise(I, C) -> Pick(I, C) ^2  # noise: a guess
1: !Pick(I, C) ^2
0: Noise(I, C) -> !Pick(I, C) ^2
7: Absent(I, C) -> Pick(I, C) ^2
Pick(I, +C) <= 1 .
"""


def choices(count=200):
    """Items with four options each, of which the first is right."""
    random = np.random.default_rng(0)
    rows = np.column_stack([np.arange(count).repeat(4), np.tile(np.arange(4), count)])
    truth = rows[:, 1] == 0
    database = Database()
    database.target("Pick", rows)
    database.observe("Good", rows[random.random(len(rows)) < np.where(truth, 0.9, 0.03)])
    database.observe("Noise", rows[random.random(len(rows)) < 0.4])
    return database, truth


def test_learning_trusts_the_informative_rule_and_predicts_better():
    database, truth = choices()
    program = parse_rules(RULES)
    learned = learn_weights(program, database, {"Pick": truth}, epochs=10)
    good, noise, prior, switched_off, ungrounded, hard = (rule.weight for rule in learned.rules)
    assert good > 3 * noise > 0
    assert good + noise + prior == pytest.approx(3, abs=0.01)
    assert (switched_off, ungrounded, hard) == (0, 7, None)
    before, after = (((infer(model, database).values("Pick") - truth) ** 2).mean() for model in (program, learned))
    assert after < 0.6 * before
    assert parse_rules(str(learned)) == learned
    assert "# good: usually right" in str(learned)


def test_the_seed_decides_the_result():
    database, truth = choices(20)
    first, again, other = (
        learn_weights(parse_rules(RULES), database, {"Pick": truth}, epochs=2, seed=seed) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_one_cue_against_a_prior_learns_its_precision():
    rows = np.arange(100)[:, None]
    database = Database()
    database.observe("Seen", rows)
    database.target("Real", rows)
    program = parse_rules("1: Seen(A) -> Real(A) ^2\n1: !Real(A) ^2")
    learned = learn_weights(program, database, {"Real": rows[:, 0] < 80}, regularization=0)
    assert infer(learned, database).values("Real") == pytest.approx(0.8, abs=0.02)


def test_learning_reaches_through_latent_targets():
    database, truth = choices(100)
    database.target("Hunch", np.column_stack([np.arange(100).repeat(4), np.tile(np.arange(4), 100)]))
    program = parse_rules("""
        1: Good(I, C) -> Hunch(I, C) ^2
        1: Noise(I, C) -> Hunch(I, C) ^2
        1: Hunch(I, C) -> Pick(I, C) ^2
        1: !Pick(I, C) ^2
    """)
    good, noise, *_ = (rule.weight for rule in learn_weights(program, database, {"Pick": truth}, epochs=8).rules)
    assert good > 2 * noise


@pytest.mark.parametrize(
    ("truth", "message"),
    [({}, "no target"), ({"Pick": [1]}, "each of the 4"), ({"Pick": [2] * 4}, "between"), ({"Pik": [1]}, "neither")],
)
def test_bad_truth(truth, message):
    with pytest.raises(InputError, match=message):
        learn_weights(parse_rules(RULES), choices(1)[0], truth)


def test_a_fixed_rule_keeps_its_weight():
    database, truth = choices()
    good, noise, prior = learn_weights(parse_rules(RULES), database, {"Pick": truth}, fixed=["good"]).rules[:3]
    assert good.weight == 1
    assert noise.weight < 1 < prior.weight
