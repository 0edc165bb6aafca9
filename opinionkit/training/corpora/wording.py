"""Lessons on how posts word things: other forms of a name, ordinary words that look like one, symbols and hearsay."""

import random
import re
from dataclasses import replace
from pathlib import Path

from opinionkit.stance.reader.questions import NEITHER, OPPOSITE, YES
from opinionkit.training.corpora.files import json_lines, labelled_lines
from opinionkit.training.corpora.lessons import Lesson, certain, of_record, of_stances
from opinionkit.training.corpora.splits import stance_part, topic_part
from opinionkit.training.corpora.stance import comparisons

# Names that are far more often pronouns or verbs, each with a rival.
_SMALL_WORDS = (
    ("US", "China"),
    ("IT", "finance"),
    ("Go", "Java"),
    ("WHO", "CDC"),
    ("ONE", "Maersk"),
    ("Will", "Carlton"),
)
_EMOJI = {
    "positive": "\u2764\U0001f44d\U0001f60d\U0001f525\U0001f4af",
    "negative": "\U0001f44e\U0001f621\U0001f92e\U0001f4a9\U0001f92c",
}
_EITHER_WAY = "\U0001f602\U0001f62d\U0001f480\U0001f605"
_HEARSAY = (
    'Maria said: "{}"',
    'A reviewer wrote, "{}"',
    '"{}", says my boss.',
    'The article claims: "{}"',
    "> {}\n\n",
    'You posted "{}"',
)
_INTRODUCTIONS = ("I have a {}. ", "About the {}: ", "Someone asked about {}. ", "We tried {} last year. ")
_BETTER = re.compile(r"\b(?:is |are )?(?:much |far |way )?better than\b")


def _other_form(name: str, rng: random.Random) -> str:
    words = name.split()
    initials = "".join(word[0] for word in words).upper()
    form = rng.choice([initials, initials, initials.lower(), "".join(words)] if len(words) > 1 else [name])
    middle = len(form) // 2
    form = rng.choice([form, form, form.upper(), form.lower(), form[:middle] + form[middle:].capitalize()])
    plural = form[:-1] + "ies" if form.endswith("y") else form + "s"
    return rng.choice([form, plural, f"{form}{rng.randrange(2, 12)}", f"{form} {rng.randrange(2, 12)}.0"])


def _about_names(sided: list[Lesson], pairs: list[list[str]], rng: random.Random) -> list[Lesson]:
    lessons, long_names = [], [name for pair in pairs for name in pair if " " in name] or pairs[0]
    for lesson in rng.choices(sided, k=1800):
        names, kind = rng.sample(rng.choice(pairs), 2), rng.random()
        if kind < 0.3:
            names[rng.randrange(2)] = rng.choice(long_names)
        if kind < 0.7:
            lesson = replace(lesson.renamed([_other_form(name, rng) for name in names]), topics=names)
        elif kind < 0.95:
            aliases = rng.choice(pairs)
            opening = rng.choice(_INTRODUCTIONS).format(" and ".join(aliases))
            lesson = replace(lesson.renamed(names).within(opening, ""), aliases=aliases)
        else:
            lesson = lesson.renamed([name + rng.choice(["#", "+", "++", "ix"]) for name in names]).under(names)
        lessons.append(lesson.about_one(rng) if rng.random() < 0.15 and not lesson.aliases else lesson)
    return lessons


def wording_lessons(data: Path, rng: random.Random) -> list[Lesson]:
    """Real comparisons and review sentences, recast."""
    compared = [of_record(each) for each in comparisons(data) if topic_part(each) == stance_part(each) == "train"]
    pairs = [line.split(" | ") for line in labelled_lines("topics-homonyms.txt")]
    products = [*pairs]
    pairs += map(list, sorted({tuple(each.topics) for each in compared}))
    sided = [each for each in compared if each.is_sided and len(each.text) < 160]
    # In real text most sentences that name two things do not compare them.
    lessons = rng.choices([each for each in compared if not each.is_sided], k=1300)
    lessons += [
        replace(each, text=_BETTER.sub(">" * rng.choice([1, 1, 3]), each.text))
        for each in sided
        if _BETTER.search(each.text)
    ]

    reviews = [each for name in ("14lap", "14res") for each in json_lines(data / f"targets/{name}-train.jsonl")]
    for review in reviews:
        opinion, *others = review["gold"]["opinions"]
        (target, *more), text = opinion["targets"], review["text"]
        if others or more or target["polarity"] == "neutral" or len(text) > 140:
            continue
        stances = {target["text"]: YES if target["polarity"] == "positive" else OPPOSITE, "@B": NEITHER}
        sided.append(lesson := of_stances(text, stances))
        if target["text"].isalpha() and target["text"].islower():
            lessons.append(lesson.under([target["text"] + rng.choice(["", "s"]), rng.choice(products)[1]]))
        emoji = rng.choice(_EMOJI[target["polarity"]])
        pictured = rng.choice(
            [text.replace(opinion["text"], emoji), f"{target['text']} {emoji}", text + rng.choice(_EITHER_WAY)]
        )
        lessons.append(replace(lesson, text=pictured).renamed(rng.sample(rng.choice(pairs), 2)))
    lessons += _about_names(sided, pairs, rng)

    chatter = re.split(
        r"(?<=[.!?]) ", " ".join(each["text"] for each in json_lines(data / "targets/dmaste-train.jsonl.gz"))
    )
    for names in _SMALL_WORDS:
        found = [each for each in chatter if f" {names[0].lower()} " in each and len(each) < 120]
        lessons += [Lesson(text, [], []).under(names) for text in rng.sample(found, min(40, len(found)))]
        lessons += [each.renamed(rng.sample(names, 2)) for each in rng.choices(sided, k=25)]

    # Someone else's verdict counts only as far as the writer takes it up.
    replies = labelled_lines("replies.txt")
    for lesson in rng.choices(sided, k=700):
        lesson, reply = lesson.renamed(rng.sample(rng.choice(pairs), 2)), rng.choice([*replies, *["N "] * 15])
        lesson = replace(lesson, text=f"{rng.choice(_HEARSAY).format(lesson.text)} {reply[2:]}")
        if reply[0] == "B":
            lesson = replace(lesson, answer=certain(int(lesson.answer[YES])), stances=(None, None))
        lessons.append(lesson.under(lesson.topics) if reply[0] == "N" else lesson)
    return lessons
