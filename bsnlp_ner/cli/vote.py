"""`bsnlp-ner vote`."""

import gc
from pathlib import Path

import click

from bsnlp_ner.document import CATEGORIES, Edition

_PATH = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True, type=_PATH)
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    help="A folder for responses, a file for columns.",
)
@click.option("--dev-gold", type=_PATH, help="Let only the subset vote that does best on this key.")
@click.option(
    "--dev",
    multiple=True,
    type=_PATH,
    help="A system's output for --dev-gold, once per SYSTEM. Default: SYSTEM itself.",
)
@click.option(
    "--edition", type=click.Choice(list(CATEGORIES)), help="Default: 2017 if any has MISC."
)
def vote(
    systems: tuple[Path, ...],
    out: Path,
    dev_gold: Path | None,
    dev: tuple[Path, ...],
    edition: Edition | None,
) -> None:
    """Combine several systems' output by majority vote.

    The systems are all responses (folder, zip archive or jsonl) or all column files. The earlier
    system wins a tie; with --dev-gold, the better one does.
    """
    if len(systems) < 2:
        raise click.UsageError("A vote needs at least two systems.")
    if dev and (not dev_gold or len(dev) != len(systems)):
        raise click.UsageError("--dev goes with --dev-gold, once for each SYSTEM, in their order.")

    from bsnlp_ner.evaluation import voting
    from bsnlp_ner.evaluation.table import aligned
    from bsnlp_ner.formats.text import printable

    gc.disable()  # as in `evaluate`
    click.get_current_context().call_on_close(gc.enable)
    result = voting.vote(systems, out, dev_gold=dev_gold, dev=dev, edition=edition)
    if result.tried:
        rows = [
            [" ".join(str(system + 1) for system in subset), f"{100 * f:.2f}"]
            for rank, (subset, f) in enumerate(result.tried.items())
            if rank < 10 or len(subset) == 1
        ]
        click.echo(aligned([["systems", "development F1"], *rows]))
    click.echo(printable(f"Voted: {', '.join(map(str, result.voters))}"))
    for note in result.notes:
        click.echo(printable(note), err=True)
