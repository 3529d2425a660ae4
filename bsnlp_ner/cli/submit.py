"""`bsnlp-ner submit`."""

from typing import Any

import click

from bsnlp_ner.cli.tag import run, source_argument, tagging_options
from bsnlp_ner.document import CATEGORIES


@click.command()
@source_argument
@click.argument("output", metavar="ZIP", type=click.Path(dir_okay=False))
@click.option(
    "--edition", required=True, type=click.Choice(list(CATEGORIES)), help="Whose categories."
)
@tagging_options
def submit(**options: Any) -> None:
    """Tag INPUT and write a checked archive for the shared task."""
    written = run(format="zip", **options)
    click.echo(f"{options['output']}: {written} responses, checked", err=True)
