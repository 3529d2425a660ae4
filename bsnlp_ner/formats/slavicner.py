"""SlavicNER's layout: plain texts under `raw/`, their mentions with offsets under `ner/`."""

from collections.abc import Iterable
from pathlib import Path

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.formats.text import read_text


def read_slavicner(root: Path, paths: Iterable[Path]) -> list[Document]:
    """The documents at `paths`, each of the form `root/raw/<topic>/<language>/<file>`."""
    documents = []
    for path in paths:
        relative = path.relative_to(root / "raw")
        lines = read_text((root / "ner" / relative).with_suffix(".tsv")).split("\n")
        rows = [line.rstrip("\r").split("\t") for line in lines if line.strip()]
        documents.append(
            Document(
                id=path.stem,
                path=relative.as_posix(),
                lang=path.parent.name,
                text=read_text(path),
                mentions=tuple(
                    Mention(int(row[0]), int(row[1]), row[2], row[3], row[4], row[5])
                    for row in rows
                ),
            )
        )
    return documents
