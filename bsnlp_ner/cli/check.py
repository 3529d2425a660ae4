"""`bsnlp-ner check`."""

from collections import Counter
from pathlib import Path

import click

from bsnlp_ner.document import CATEGORIES, Edition
from bsnlp_ner.errors import InputError

_PATH = click.Path(exists=True, path_type=Path)
_SHOWN = 10  # warnings of one kind


@click.command()
@click.argument("source", metavar="INPUT", type=_PATH)
@click.argument("responses", type=_PATH)
@click.option(
    "--edition", required=True, type=click.Choice(list(CATEGORIES)), help="Whose categories."
)
@click.option("--lang", metavar="CODE", help="The language of input without a header.")
@click.option("--encoding", default="utf-8", metavar="NAME", help="The input's, if not UTF-8.")
@click.option("--all", "every", is_flag=True, help=f"Show more than {_SHOWN} warnings of a kind.")
def check(
    source: Path, responses: Path, edition: Edition, lang: str | None, encoding: str, every: bool
) -> None:
    """Find the faults in any system's responses to INPUT.

    RESPONSES is a folder or a zip archive. The exit status is 1 if there are errors.
    """
    from bsnlp_ner.evaluation.check import inspect
    from bsnlp_ner.formats.corpus import languages_with
    from bsnlp_ner.formats.documents import read_documents

    items = list(
        read_documents(
            source, languages=languages_with(lang), lang=lang, encoding=encoding, skip=responses
        )
    )
    unread = [item for item in items if isinstance(item, InputError)]
    for error in unread:
        click.echo(error, err=True)
    result = inspect((d for d in items if not isinstance(d, InputError)), responses, edition)
    warned = Counter[str]()
    for finding in result.findings:
        warned[finding.kind] += finding.level == "warning"
        if every or finding.level == "error" or warned[finding.kind] <= _SHOWN:
            click.echo(finding)
    errors = len(result.findings) - warned.total() + len(unread)
    hidden = 0 if every else sum(max(count - _SHOWN, 0) for count in warned.values())
    types = ", ".join(f"{type} {result.types[type]}" for type in CATEGORIES[edition])
    click.echo(
        f"Files: {result.files}. Lines: {result.lines} ({types}), {result.inflected} with a base "
        f"form that differs.\nErrors: {errors}. Warnings: {warned.total()}"
        + (f" (--all shows {hidden} more)." if hidden else ".")
    )
    if errors:
        raise SystemExit(1)
