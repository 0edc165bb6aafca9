"""The command line of op-train."""

import logging
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import opinionkit
from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, write_batch
from opinionkit.errors import InputError, OpinionkitError
from opinionkit.methods import PUBLISHED_CORPORA, TRAINING_PARTS


def _writable(_context: click.Context, _option: click.Parameter, output: Path) -> Path:
    """Checked first, since training is long."""
    if not output.parent.is_dir():
        raise click.BadParameter(f"there is no folder {output.parent}")
    return output


_output = click.option(
    "-o",
    "--output",
    metavar="PATH",
    required=True,
    type=click.Path(writable=True, path_type=Path),
    callback=_writable,
    help="The file to write.",
)
_data = click.option(
    "--data",
    metavar="DIR",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of corpora.",
)
_paper_only = click.option("--paper-only", is_flag=True, help="Leave out what only the default method needs.")


@options.tool_group("op-train")
def main() -> None:
    """Train a model. The file is replaced only when the new model is whole."""
    logging.basicConfig(format="op-train: %(message)s")
    logging.getLogger("opinionkit").setLevel(logging.INFO)


def _all_good(inputs: Inputs, prepare: Callable[[dict[str, Any]], opinionkit.Record]) -> list[opinionkit.Record]:
    records = list(inputs.each(prepare))
    if inputs.failures:
        raise InputError("no model was written; mend or remove the bad records")
    return records


def _needing_torch(module: str) -> Any:
    try:
        return import_module(f"opinionkit.training.{module}")
    except ImportError as error:
        raise OpinionkitError(f"this recipe needs {error.name}; install the extra: pip install '.[train]'") from error


@main.command()
@options.reads_files
@_output
@options.topics
@click.option("--associations", metavar="FILE", type=click.Path(), help="The table that op-side will be given.")
@options.model("The model to start from, in place of the shipped one.")
@click.option(
    "--reader", "reader_model", metavar="large|PATH", type=click.Path(), help="The reader that op-side will be given."
)
@click.option("--weights-only", is_flag=True, help="Learn nothing about the debates, only the weights of the evidence.")
@options.threads
def side(inputs: Inputs, output: Path, weights_only: bool, **settings: Any) -> None:
    """Adapt op-side to posts that have gold.side."""
    from opinionkit.stance.labels import gold_side
    from opinionkit.training.recipes.side import train_side

    stage = opinionkit.Side(**settings)

    def prepare(record: dict[str, Any]) -> opinionkit.Record:
        prepared = stage.prepare(record)
        gold_side(prepared, stage.debate(prepared))
        return prepared

    train_side(stage, _all_good(inputs, prepare), weights_only, settings["threads"]).save(output)


@main.command()
@options.reads_files
@_output
@options.topics
@options.model("The model to start from, in place of the shipped one.")
@options.threads
def joint(inputs: Inputs, output: Path, **settings: Any) -> None:
    """Fit the weights of op-side --joint to threads whose gold.side is the author's side."""
    from opinionkit.training.recipes.threads import train_threads

    stage = opinionkit.Side(joint=True, force=True, **settings)
    train_threads(stage, _all_good(inputs, stage.prepare)).save(output)


@main.command()
@options.reads_files
@_output
@_paper_only
@options.seed
def participant(inputs: Inputs, output: Path, paper_only: bool, seed: int) -> None:
    """Train op-classify-participant on parsed records that have gold sources."""
    from opinionkit.training.recipes.participant import train_participant, with_gold_sources

    train_participant(_all_good(inputs, with_gold_sources), output, seed, paper_only)


@main.command()
@options.reads_files
@_output
@click.option("--classifier", metavar="PATH", type=click.Path(), help="A model from op-train participant.")
@_paper_only
@options.seed
def sources(inputs: Inputs, output: Path, classifier: str | None, paper_only: bool, seed: int) -> None:
    """Train op-sources' CRFs and rule weights on parsed records that have gold sources."""
    from opinionkit.training.recipes.participant import with_gold_sources
    from opinionkit.training.recipes.sources import train_sources

    train_sources(_all_good(inputs, with_gold_sources), output, seed, classifier, paper_only)


@main.command()
@options.reads_files
@_output
@options.seed
def speakers(inputs: Inputs, output: Path, seed: int) -> None:
    """Train op-sources' rules for quotations on paired records that have gold.attributions."""
    from opinionkit.training.recipes.speakers import train_speakers, with_attributions

    train_speakers(_all_good(inputs, with_attributions), output, seed)


@main.command("quick-pointer")
@options.reads_files
@_output
def quick_pointer(inputs: Inputs, output: Path) -> None:
    """Rebuild the quick pointer of op-sources from records that are paired or have gold sources."""
    from opinionkit.training.recipes.quick_pointer import train_quick_pointer, with_opinions

    train_quick_pointer(_all_good(inputs, with_opinions), output)


@main.command("pointer-map")
@options.reads_files
@_output
@click.option("--old", metavar="PATH", required=True, type=click.Path(), help="The pointer.onnx of release 1.0.0.")
def pointer_map(inputs: Inputs, output: Path, old: str) -> None:
    """Rebuild the map that carries participant models of release 1.0.0 over to the shipped pointer."""
    from opinionkit.training.recipes.pointer_map import train_pointer_map
    from opinionkit.training.recipes.quick_pointer import with_opinions

    train_pointer_map(_all_good(inputs, with_opinions), old, output)


def _add_encoder_recipe(name: str, user: str) -> None:
    @main.command(name, help=f"Rebuild the {name} model of {user} (needs the extra train).")
    @_data
    @_output
    @click.option(
        "--epochs", metavar="N", type=click.IntRange(1), help="Passes over the data.  [default: the recipe's]"
    )
    @options.seed
    def recipe(data: Path, output: Path, epochs: int | None, seed: int) -> None:
        getattr(_needing_torch(f"recipes.{name}"), f"train_{name}")(
            data, output, seed, **({"epochs": epochs} if epochs else {})
        )


for _name, _user in {
    "parser": "op-parse",
    "tagger": "op-pair",
    "pointer": "op-sources",
    "reader": "op-side",
    "screen": "op-side",
    "reasons": "op-reasons",
}.items():
    _add_encoder_recipe(_name, _user)


@main.command()
@_data
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def vocabularies(data: Path, folder: Path) -> None:
    """Rebuild the shared word pieces, embeddings and animate nouns in FOLDER."""
    from opinionkit.neural.pretrained import Pretrained
    from opinionkit.neural.registry import BASES
    from opinionkit.training.recipes.animacy import write_animate_nouns

    for base in ("minilm", "deberta"):
        # A rarer word is spelt from the pieces that stay.
        Pretrained(BASES[base]).write_vocabulary(folder, kept_pieces=36_000)
    write_animate_nouns(data, folder / "animate.txt")


@main.command()
@click.argument("name", type=click.Choice(TRAINING_PARTS))
@_data
def part(name: str, data: Path) -> None:
    """Write the records that a shipped model was fitted to or measured on."""
    from opinionkit.training.corpora.parts import part_records

    write_batch(part_records(name, data))


@main.command()
@click.argument("corpus", type=click.Choice(PUBLISHED_CORPORA))
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
def convert(corpus: str, files: tuple[Path, ...]) -> None:
    """Write a corpus's published files as the records that the data folder holds."""
    from opinionkit.training.converters.registry import converted

    if not (records := [record for path in files for record in converted(corpus, path)]):
        raise InputError(f"these files hold nothing of {corpus}; docs/data.md names those that do")
    write_batch(records)
