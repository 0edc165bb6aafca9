import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from opinionkit.errors import InputError
from opinionkit.psl import Database, infer, parse_rules

FILE = """\
# Who knows whom

# R1: neighbours
# meet often
2.5: Lived(A, L) & Lived(B, L) & (A != B) -> Knows(A, B) ^2
  1e-1 : !KNOWS(A, B)   // prior: few do
# R9: too far above to count

# 3: Knows(A, A)
Knows(A, B) = knows(B, A) .
"""


def formula(text):
    return parse_rules(text).rules[0].formula


def test_rules_have_weights_lines_labels_and_text():
    program = parse_rules(FILE)
    assert [(rule.weight, rule.line, rule.label) for rule in program.rules] == [
        (2.5, 5, "R1"),
        (0.1, 6, "prior"),
        (None, 10, "line 10"),
    ]
    assert program.rules[1].text == "1e-1 : !KNOWS(A, B)"
    assert program.predicates == {"lived": 2, "knows": 2}
    assert str(program) == FILE


def test_new_weights_leave_the_rest_of_the_file_alone():
    program = parse_rules(FILE).with_weights([1 / 3, 0])
    assert str(program) == FILE.replace("2.5:", f"{1 / 3}:").replace("1e-1 :", "0.0 :")
    assert parse_rules(str(program)) == program


@pytest.mark.parametrize("weights", [[1], [1, 2, 3], [1, -1], [1, float("nan")], [float("inf"), 1]])
def test_bad_new_weights(weights):
    with pytest.raises(InputError, match="weight"):
        parse_rules(FILE).with_weights(weights)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FILE,
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace(" ", "\u00a0"),
        FILE.rstrip(),
        FILE.replace("# Who knows whom\n", "/* Who knows\nwhom */"),
    ],
)
def test_files_as_editors_save_them(text):
    def summary(program):
        return [(rule.formula, rule.weight, rule.line, rule.label) for rule in program.rules]

    assert summary(parse_rules(text)) == summary(parse_rules(FILE))
    assert str(parse_rules(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "1: P(A, B) && ~Q(A) && A ~= B >> R(A) || R(B)",
        "1: R(A) | R(B) <- P(A, B) & !Q(A) & (A - B)",
        "1: (r(A) | r(B)) << (p(A, B) & !(q(A))) & !(A == B)",
        "P(A,B)&!!!Q(A)->R(A)|R(B)|A==B.",
    ],
)
def test_spellings_of_one_implication(text):
    assert formula(text) == formula("1: P(A, B) & !Q(A) & A != B -> R(A) | R(B)")


def test_arithmetic_moves_to_one_side():
    relation = formula("2 * P(A) - Q(A, +B) / 4 + 1 >= 0.5 R(A) - 1/2.")
    assert [atom.predicate for atom in relation.atoms] == ["r", "p", "q"]
    assert (relation.coefficients, relation.constant, relation.equality) == ((0.5, -2, 0.25), -1.5, False)


def test_quoted_constants_hide_comments_and_quotes():
    arguments = formula(r"""1: !P('a # b', "it's", 'it\'s')""").head[0].atom.arguments
    assert [argument.text for argument in arguments] == ["a # b", "it's", "it's"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1: P(A) -> Q(B)", "1:14: unsafe variable B"),
        ("1: !P(A) -> Q(A)", "1:7: unsafe variable A"),
        ("1: P(A) & A != B -> Q(A)", "1:16: unsafe variable B"),
        ("1: !P(A)\r\n1: !p(A, B)", "2:5: p has arity 2 here but 1 earlier"),
        ("-1: !P(A)", "1:1: a weight cannot be negative"),
        ("1e999: !P(A)", "1:1: a weight must be finite"),
        ("nan: !P(A)", "1:1: expected a finite number"),
        ("!P(A)", "1:6: a rule needs a weight"),
        ("1: !P(A) .", "1:10: a rule has either"),
        ("!P(A) ^2 .", "1:7: only a weighted rule"),
        ("1: !P(A) ^3", "1:10: the only exponent"),
        ("1: P(A) -> Q(A) & R(A)", "1:17: join a body"),
        ("1: P(+A) -> Q('a')", "1:7: +A is a sum"),
        ("P(A, +A) = 1 .", "1:7: the summation variable A"),
        ("P(+A) / 0 = 1 .", "1:7: division by zero"),
        ("P(+A) / |A| = 1 .", "1:9: cardinalities"),
        ("P(+A) = 1 . {A: Q(A)}", "1:13: filter clauses"),
        ("P(+A) < 1 .", "1:7: strict inequalities"),
        ("1e300 P(A) = 1 .", "1:1: a number must be"),
        ("1 = 1 .", "1:1: a rule needs at least one atom"),
        ("\ufeff1: !P('a)", "1:7: this quote is never closed"),
        ("1: !P(3)", "1:7: expected a variable or a quoted constant"),
        ("1: " + "(" * 5000, "1:55: the rule is nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=re.escape(f"my.psl:{message}")):
        parse_rules(text, "my.psl")


PIECES = [*"&|!~=^:.,()+-*/'#\n0 ", "->", "<-", "<=", "==", "!=", "1:", "A", "+B", "'a'", "P(A)", "Q(A, B)", "/*", ""]
VALID = ["1: P(A) & Q(A, B) & A != B -> P(B) | !Q(B, 'a') ^2", "2 * Q(A, +B) - P(A) <= 1 .", "1: !P(A) # R1: x"]


@st.composite
def damaged_rules(draw):
    text = draw(st.sampled_from(VALID))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(st.sampled_from(PIECES)) + text[start + draw(st.integers(0, 4)) :]
    return text


@seed(0)
@settings(max_examples=600, deadline=None, database=None)
@given(damaged_rules() | st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_gives_a_usable_program_or_a_clean_error(text):
    try:
        program = parse_rules(text)
    except InputError as error:
        assert re.fullmatch(r"<rules>:\d+:\d+: .+", str(error))
        return
    assert str(program) == text
    database = Database()
    for predicate, arity in program.predicates.items():
        database.target(predicate, [("a",) * arity, ("b",) * arity])
    infer(program, database, max_iterations=10)
