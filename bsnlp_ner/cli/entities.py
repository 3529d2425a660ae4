"""`bsnlp-ner entities`: lists an entity store."""

import dataclasses
import json
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every name and its count.")
def entities(file: Path, as_json: bool) -> None:
    """List the entities that `tag --entities FILE` has kept, those in most documents first."""
    from bsnlp_ner.linker.listing import table
    from bsnlp_ner.linker.store import list_entities

    found = list_entities(file)
    if as_json:
        text = json.dumps(list(map(dataclasses.asdict, found)), ensure_ascii=False, indent=2)
    else:
        text = table(found)
    click.echo(text.encode())
