"""`bsnlp-ner normalize`: base forms for names found elsewhere."""

import sys
from pathlib import Path

import click


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--lang", required=True, metavar="CODE", help="The language of the names.")
@click.option(
    "--models",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Models to use instead of the shipped ones.",
)
@click.option("--type", metavar="TYPE", help="PER, LOC, ORG, EVT, PRO or MISC, if all have one.")
@click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", help="Of standard input."
)
def normalize(
    names: tuple[str, ...], lang: str, models: Path | None, type: str | None, encoding: str
) -> None:
    """Print the base form of each NAME, or of each line of standard input."""
    from bsnlp_ner import Pipeline
    from bsnlp_ner.formats.text import decode

    pipeline = Pipeline.load(models)
    lines = list(names)
    if not names:
        text = decode(sys.stdin.buffer.read(), "standard input", encoding)
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if not lines[-1]:
            lines.pop()
    bases = pipeline.normalize_all(lines, lang=lang, type=type)
    click.echo("".join(f"{base}\n" for base in bases).encode("utf-8", "replace"), nl=False)
