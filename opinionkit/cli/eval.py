"""The command line of op-eval."""

from collections.abc import Callable, Sequence
from functools import wraps
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from opinionkit import __version__
from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, say, write, write_batch
from opinionkit.errors import InputError

if TYPE_CHECKING:
    from opinionkit.evaluation.task import Counts, Task

type Gates = list[tuple[str, float]]


def _gates(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> Gates:
    try:
        gates = [(name.strip().lower(), float(value)) for name, _, value in (gate.partition("=") for gate in given)]
    except ValueError:
        gates = [("", -1)]
    if not all(0 <= value <= 1 for _, value in gates):
        raise click.BadParameter("write a metric and a share from 0 to 1, as in accuracy=0.8")
    return gates


def _check_gates(metrics: dict[str, dict[str, float]], least: Gates, most: Gates) -> None:
    failures = []
    for sign, word, gates in ((1, "below", least), (-1, "above", most)):
        for name, bound in gates:
            if name not in metrics:
                raise click.UsageError(f"these records give no {name}; they give {', '.join(metrics)}")
            if sign * (metrics[name]["value"] - bound) < 0:
                failures.append(f"{name} is {metrics[name]['value']:.4f}, {word} {bound:g}")
    if failures:
        say("; ".join(failures))
        raise click.exceptions.Exit(1)


def _results(
    task: Task, inputs: Inputs, by: str | None, against: str | None, resamples: int, seed: int
) -> tuple[dict[str, Any], list[str]]:
    """The scores, and what the records were made with."""
    from opinionkit.evaluation.scoreboard import NO_GROUP, Scoreboard, group_name
    from opinionkit.records.lookup import listed_fields
    from opinionkit.records.made_with import Signatures

    def prepare(record: dict[str, Any]) -> tuple[dict[str, Any], Counts]:
        return record, task.count(record)

    board, has_groups = Scoreboard(task), False
    our_models, their_models = Signatures(), Signatures()
    others = Inputs([against], strict=True, rejects=None).each(prepare) if against else ()
    for ours, theirs in zip_longest(inputs.each(prepare), others):
        is_paired = ours and theirs and all(ours[0].get(name) == theirs[0].get(name) for name in ("id", "text"))
        if against and not is_paired:
            raise InputError(f"{against}: a paired test needs the same records in the same order in both runs")
        our_models.add(ours[0])
        their_models.add(theirs[0] if theirs else {})
        group = group_name(ours[0], by) if by else None
        has_groups |= group is not None
        board.add(NO_GROUP if by and group is None else group, ours[1], theirs[1] if theirs else None)
    if not (results := board.results(resamples, seed)):
        raise InputError("there are no records to score")
    if by and not has_groups:
        raise InputError(f'no record has a field "{by}" for --by; the fields are: {listed_fields(ours[0])}')
    return results, our_models.labels() + [f"against {label}" for label in their_models.labels()]


@options.tool_group("op-eval")
def main() -> None:
    """Score predictions against the gold beside them."""


def _scoring(choose: Callable[..., Task]) -> click.Command:
    @main.command()
    @options.reads_files
    @click.option("--by", metavar="FIELD", help="Also score each value of this field apart.")
    @click.option(
        "--against", metavar="FILE", type=click.Path(), help="Another run on the same records, for a paired test."
    )
    @click.option("--min", "least", metavar="METRIC=SHARE", multiple=True, callback=_gates, help="Exit 1 below this.")
    @click.option("--max", "most", metavar="METRIC=SHARE", multiple=True, callback=_gates, help="Exit 1 above this.")
    @click.option("--json", "as_json", is_flag=True, help="Write one JSON object, not a table.")
    @click.option("--resamples", metavar="N", type=click.IntRange(0), default=1000, help="Bootstrap resamples.")
    @options.seed
    @wraps(choose)
    def command(
        inputs: Inputs,
        by: str | None,
        against: str | None,
        least: Gates,
        most: Gates,
        as_json: bool,
        resamples: int,
        seed: int,
        **settings: Any,
    ) -> None:
        from opinionkit.evaluation.scoreboard import table_lines

        results, models = _results(choose(**settings), inputs, by, against, resamples, seed)
        flags = "".join(f"|{name}" for name, value in settings.items() if value is True)
        scoring = f"task:{choose.__name__}{flags}|resamples:{resamples}|seed:{seed}|version:{__version__}"
        results["signature"] = "|".join([scoring, *models])
        if as_json:
            write_batch([results])
        else:
            write("".join(f"{line}\n" for line in table_lines(results)).encode())
        _check_gates(results["metrics"], least, most)

    return command


@_scoring
@options.topics
def side(topics: list[list[str]] | None) -> Task:
    """Score side against gold.side."""
    from opinionkit.evaluation.side import side_task

    return side_task(topics)


@_scoring
@click.option("--no-pronouns", is_flag=True, help="Leave out targets that are pronouns, for a corpus that marks none.")
def pairs(no_pronouns: bool) -> Task:
    """Score opinions and their targets against gold.opinions."""
    from opinionkit.evaluation.pairs import pairs_task

    return pairs_task(no_pronouns)


@_scoring
def targets() -> Task:
    """Score the polarity towards each of gold.targets."""
    from opinionkit.evaluation.targets import TARGETS

    return TARGETS


@_scoring
@click.option("--found-only", is_flag=True, help="Score only the opinions that were found, as for Auto+Joint.")
def sources(found_only: bool) -> Task:
    """Score the opinions' sources against those in gold.opinions."""
    from opinionkit.evaluation.sources import sources_task

    return sources_task(found_only)


@_scoring
def speakers() -> Task:
    """Score the sources of quoted opinions against gold.attributions."""
    from opinionkit.evaluation.speakers import SPEAKERS

    return SPEAKERS


@_scoring
def parse() -> Task:
    """Score sentences against gold.sentences."""
    from opinionkit.evaluation.parse import PARSE

    return PARSE
