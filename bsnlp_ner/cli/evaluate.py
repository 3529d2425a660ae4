"""`bsnlp-ner evaluate`."""

import gc
import json
from pathlib import Path

import click

from bsnlp_ner.document import CATEGORIES, Edition

_PATH = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("gold", type=_PATH)
@click.argument("systems", metavar="[SYSTEM]...", nargs=-1, type=_PATH)
@click.option(
    "--edition", type=click.Choice(list(CATEGORIES)), help="Default: as the gold's categories."
)
@click.option("--official", is_flag=True, help="Exactly as the organisers' evaluator or conlleval.")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@click.option("--against", metavar="OTHER", type=_PATH, help="Test whether this system differs.")
@click.option("--errors", is_flag=True, help="List the mistakes by frequency.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    help="Mistakes to list of each kind; 0 for all.",
)
@click.option("--skip-lower-case", is_flag=True, help="Leave out forms wholly in lower case.")
def evaluate(
    gold: Path,
    systems: tuple[Path, ...],
    edition: Edition | None,
    official: bool,
    as_json: bool,
    against: Path | None,
    errors: bool,
    top: int,
    skip_lower_case: bool,
) -> None:
    """Score the output of any system against a key.

    Each side is a folder, zip archive or file of responses, a jsonl file or a column file. GOLD may
    also be SlavicNER or one of its SPLIT files. A column file with both labels needs no SYSTEM.
    """
    from bsnlp_ner.evaluation import evaluate_all
    from bsnlp_ner.evaluation.columns import is_columns
    from bsnlp_ner.formats.text import printable

    if not systems and not is_columns(gold):
        raise click.UsageError("SYSTEM is missing; only a column file can hold both sides.")
    # Millions of small records and no cycles: looking for garbage would take half of the time.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    evaluation = evaluate_all(
        gold,
        systems,
        edition=edition,
        official=official,
        lower_case=not skip_lower_case,
        bootstrap=not official,
        against=against,
        errors=errors,
    )
    click.echo(json.dumps(evaluation.as_json(), indent=1) if as_json else evaluation.as_text(top))
    for note in evaluation.notes:
        click.echo(printable(note), err=True)
