"""`bsnlp-ner train`."""

from pathlib import Path
from typing import Any

import click

_PATH = click.Path(exists=True, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("protocol", metavar="[CONFIG]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the models go, for `tag --models`.",
)
@click.option("--data", type=_FOLDER, metavar="DIR", help="The public corpora, for CONFIG.")
@click.option("--classes", type=_FILE, help="Other word classes than the shipped, for CONFIG.")
@click.option("--lang", metavar="CODE", help="The language to train.")
@click.option("--corpus", type=_PATH, help="Columns, raw/ and gold/, SlavicNER's layout or jsonl.")
@click.option("--dev", type=_PATH, help="Score on this instead of a held-out part of the corpus.")
@click.option("--raw", type=_PATH, metavar="DIR", help="Unlabelled text to learn from.")
@click.option("--language-file", type=_FILE, help="For a new language, or changed rules.")
@click.option("--config", type=click.Path(path_type=Path), help="Its [tagger] and [stanza] tables.")
@click.option("--models", type=_FOLDER, metavar="DIR", help="Build on these, not the shipped ones.")
@click.option("--from-scratch", is_flag=True, help="Build on no model.")
@click.option("--baseline", is_flag=True, help="Only remember the corpus's unambiguous names.")
@click.option("--encoding", metavar="NAME", help="Of your files, if not UTF-8.")
def train(
    protocol: Path | None, out: Path, data: Path | None, classes: Path | None, **options: Any
) -> None:
    """Train one language on your data, or all by a CONFIG such as `release`."""
    given = {name: value for name, value in options.items() if value}
    _check_call(bool(protocol), bool(data), bool(classes), set(given))

    from bsnlp_ner.evaluation import span_table
    from bsnlp_ner.training.config import read_config
    from bsnlp_ner.training.custom import Request, train_language
    from bsnlp_ner.training.protocol import train_protocol

    if protocol and data:
        train_protocol(read_config(protocol), data, out, classes)
    else:
        if "config" in given:
            given["config"] = read_config(given["config"])
        if scores := train_language(Request(out=out, **given)):
            click.echo(span_table(scores))
        if "before" in scores and scores["after"].f < scores["before"].f:
            click.echo("The starting model scored higher: keep to it, or label more", err=True)
    click.echo(f"The models are in {out}; use them with --models", err=True)


def _check_call(protocol: bool, data: bool, classes: bool, given: set[str]) -> None:
    if protocol:
        if given:
            raise click.UsageError(f"--{min(given).replace('_', '-')} does not go with CONFIG")
        if not data:
            raise click.UsageError("CONFIG needs --data, the folder of the public corpora")
    elif data or classes:
        raise click.UsageError("--data and --classes go with CONFIG; yours is a --corpus")
    elif "lang" not in given or not given & {"corpus", "language_file", "raw"}:
        raise click.UsageError("give CONFIG, or --lang with --corpus, --language-file or --raw")
    elif len(given & {"models", "from_scratch", "baseline"}) > 1:
        raise click.UsageError("choose one of --models, --from-scratch and --baseline")
    elif given & {"from_scratch", "baseline"} and "corpus" not in given:
        raise click.UsageError("--from-scratch and --baseline need a --corpus")
    elif given >= {"baseline", "raw"}:
        raise click.UsageError("the baseline has no use for --raw")
