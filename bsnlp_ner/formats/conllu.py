"""CoNLL-U, the format of the Universal Dependencies treebanks."""

from pathlib import Path
from typing import NamedTuple

from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.text import read_text


class Token(NamedTuple):
    """`head` is a place in the sentence, counted from 0, or -1 for the root and for none."""

    form: str
    lemma: str
    upos: str
    features: dict[str, str]
    head: int
    relation: str
    misc: str


def read_conllu(path: Path) -> list[list[Token]]:
    """The sentences' words. Comments, multiword tokens and empty nodes are left out."""
    sentences: list[list[Token]] = [[]]
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            sentences.append([])
        elif not line.startswith("#"):
            row = line.rstrip("\r").split("\t")
            if len(row) != 10:
                raise InputError(f"{path}:{number}: {len(row)} columns, where CoNLL-U has 10")
            if row[0].isdecimal():
                pairs = (feature.partition("=") for feature in row[5].split("|"))
                features = {name: value for name, _, value in pairs if value}
                head = int(row[6]) - 1 if row[6].isdecimal() else -1
                sentences[-1].append(Token(row[1], row[2], row[3], features, head, row[7], row[9]))
    return [sentence for sentence in sentences if sentence]
