"""`bsnlp-ner tag`, and the options that `submit` shares with it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from bsnlp_ner.document import CATEGORIES, Edition

_FILE = click.Path(dir_okay=False, path_type=Path)
_OPTIONS = (
    click.option("--lang", metavar="CODE", help="The language of input without a header."),
    click.option(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="Of input that is not UTF-8 and has no byte-order mark, such as windows-1250.",
    ),
    click.option(
        "--models",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help="Your own models; the shipped ones serve the languages that DIR lacks.",
    ),
    click.option(
        "--names",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Your own names: rows of name, type, and optionally base form and ID.",
    ),
    click.option("--names-encoding", metavar="NAME", help="Of --names, if not that of --encoding."),
    click.option("--entities", type=_FILE, help="A store that keeps IDs from run to run."),
    click.option(
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="Processes to use.  [default: as many as the machine and the input make worthwhile]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this dask cluster."),
)
source_argument = click.argument(
    "source", metavar="INPUT", type=click.Path(exists=True, allow_dash=True)
)


def tagging_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@source_argument
@click.argument("output", type=click.Path(allow_dash=True))
@click.option(
    "--format",
    type=click.Choice(["bsnlp", "jsonl", "conll", "html"]),
    default="bsnlp",
    show_default=True,
    help="A response per document, one file of every occurrence, columns, or a report.",
)
@click.option(
    "--edition",
    type=click.Choice(list(CATEGORIES)),
    default="2017",
    show_default=True,
    help="2021 splits MISC into EVT and PRO.",
)
@tagging_options
def tag(**options: Any) -> None:
    """Find the names in INPUT, with their base forms and IDs.

    INPUT is a file, a folder or - for standard input. OUTPUT is a folder, a file for jsonl, or -.
    """
    run(**options)


def run(
    *,
    source: str,
    output: str,
    edition: Edition,
    models: Path | None,
    names: Path | None,
    names_encoding: str | None,
    **options: Any,
) -> int:
    """How many documents were written. Exits with status 1 if some input failed."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only cost time here

    from bsnlp_ner import Pipeline
    from bsnlp_ner.folders import tag_files
    from bsnlp_ner.progress import say
    from bsnlp_ner.workers import collect_rarely

    collect_rarely()
    encoding = names_encoding or options["encoding"]
    pipeline = Pipeline.load(models, edition=edition, names=names or (), encoding=encoding)
    spare = tuple(path for path in (names, models) if path)
    outcome = tag_files(pipeline, source, output, spare=spare, report=say, **options)
    if outcome.failures:
        raise SystemExit(1)
    return outcome.written
