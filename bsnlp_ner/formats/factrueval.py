"""The FactRuEval-2016 corpus: each object is made of spans, listed in files beside the text."""

from pathlib import Path

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.formats.text import read_text


def read_factrueval(folder: Path, lang: str) -> list[Document]:
    """A mention runs over all its object's spans but a person's job. Only the outermost count."""
    documents = []
    for path in sorted(folder.glob("book_*.txt")):
        text = read_text(path).replace("\r\n", "\n")
        spans = {
            row[0]: (int(row[2]), int(row[2]) + int(row[3]))
            for row in _rows(path.with_suffix(".spans"))
            if row[1] != "job"
        }
        objects = [
            (min(start for start, _ in parts), -max(end for _, end in parts), row[1])
            for row in _rows(path.with_suffix(".objects"))
            if (parts := [spans[span] for span in row[2:] if span in spans])
        ]
        mentions: list[Mention] = []
        for start, end, type in sorted(objects):
            if not mentions or start >= mentions[-1].end:
                mentions.append(Mention(start, -end, text[start:-end], "", type))
        documents.append(Document(id=path.stem, lang=lang, text=text, mentions=tuple(mentions)))
    return documents


def _rows(path: Path) -> list[list[str]]:
    return [row for line in read_text(path).split("\n") if (row := line.partition("#")[0].split())]
