"""Gives the mentions of a key our IDs, to measure the linker alone.

python scripts/link_gold.py MODELS GOLD OUTPUT
bsnlp-ner evaluate GOLD OUTPUT --official
"""

from collections import defaultdict
from pathlib import Path

import click

from bsnlp_ner.document import Name
from bsnlp_ner.formats.response import Response, files_under, read_response, render_lines
from bsnlp_ner.formats.text import read_text
from bsnlp_ner.language import language_code
from bsnlp_ner.linker import Linker
from bsnlp_ner.pack import Pack

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("models", type=FOLDER)
@click.argument("gold", type=FOLDER)
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--together", is_flag=True, help="Link all topics as one collection.")
def main(models: Path, gold: Path, output: Path, together: bool) -> None:
    """Write the lines of GOLD (<topic>/<language>/<file>) to the new folder OUTPUT, relinked."""
    if output.exists():
        raise click.UsageError(f"{output} exists already")
    write_relinked(models, gold, output, together=together)


def write_relinked(models: Path, gold: Path, output: Path, *, together: bool) -> None:
    pack = Pack(models)
    collections: dict[str, dict[Path, Response]] = defaultdict(dict)
    for path in map(Path, files_under(gold)):
        topic = "" if together else path.parent.parent.name
        collections[topic][path] = read_response(read_text(gold / path), str(path))
    for responses in collections.values():
        for path, text in relinked(responses, pack).items():
            (output / path).parent.mkdir(parents=True, exist_ok=True)
            (output / path).write_text(text, "utf-8")


def relinked(responses: dict[Path, Response], pack: Pack) -> dict[Path, str]:
    bases: dict[Name, str] = {}
    documents = []
    for path, response in responses.items():
        lang = language_code(path.parent.name, pack.languages) or path.parent.name
        documents.append([Name(lang, line.form, line.type) for line in response.lines])
        for name, line in zip(documents[-1], response.lines, strict=True):
            bases.setdefault(name, line.base)
    numbers = {name: number for number, name in enumerate(bases)}
    rows = [[numbers[name] for name in dict.fromkeys(names)] for names in documents]
    linked = Linker(pack, pack.languages).link(list(bases), list(bases.values()), rows)
    texts = {}
    for (path, response), names, ids in zip(responses.items(), documents, linked, strict=True):
        entity = dict(zip(dict.fromkeys(names), ids, strict=True))
        pairs = zip(response.lines, names, strict=True)
        lines = dict.fromkeys(line._replace(entity=entity[name]) for line, name in pairs)
        texts[path] = render_lines(response.id, lines)
    return texts


if __name__ == "__main__":
    main()
