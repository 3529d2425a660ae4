"""Remake the tables of docs/accuracy.md.

\b
    python scripts/accuracy.py DATA WORK            all tables, in about 90 minutes
    python scripts/accuracy.py DATA WORK ablation   or only those named

DATA holds the public corpora. Models are trained into WORK and reused from there, so empty it after
a change to the code. `release` means the shipped models.
"""

from pathlib import Path

import accuracy_protocols as protocols
import accuracy_training as training
import click
from doc_tables import markdown, put_table

TABLES = {
    "new-topic": protocols.new_topic,
    "variants": protocols.variants,
    "languages": protocols.by_language,
    "base-forms": protocols.base_forms,
    "linker": protocols.linker_alone,
    "trump": protocols.trump,
    "general": protocols.general,
    "cross-topic": protocols.cross_topic,
    "retraining": training.retraining,
    "new-language": training.new_language,
    "conll": training.conll,
    "stanza": training.stanza,
    "ablation": training.ablation,
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(TABLES)))
def main(data: Path, work: Path, names: tuple[str, ...]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    study = protocols.Study(data, work)
    for name in names or TABLES:
        rows = TABLES[name](study)
        click.echo(f"{name}\n\n{markdown(rows)}")
        put_table("accuracy.md", name, rows)


if __name__ == "__main__":
    main()
