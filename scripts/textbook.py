"""The textbook CRF, which sets the bar for speed and for accuracy. It tags and does nothing else.

python scripts/textbook.py MODELS FOLDER     tags FOLDER/**/<language>/* and prints the tokens
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pycrfsuite

TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|[^\w\s]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


def features(words: Sequence[str]) -> list[dict[str, str | bool]]:
    rows = []
    for at, word in enumerate(words):
        lower = word.lower()
        row: dict[str, str | bool] = {
            "word": lower,
            "suffix2": lower[-2:],
            "suffix3": lower[-3:],
            "prefix3": lower[:3],
            "prefix5": lower[:5],
            "upper": word.isupper(),
            "title": word.istitle(),
            "digit": word.isdigit(),
        }
        if at:
            row["-word"] = words[at - 1].lower()
            row["-upper"] = words[at - 1].isupper()
            row["-title"] = words[at - 1].istitle()
        if at + 1 < len(words):
            row["+word"] = words[at + 1].lower()
            row["+upper"] = words[at + 1].isupper()
            row["+title"] = words[at + 1].istitle()
        rows.append(row)
    return rows


def offsets(text: str) -> Iterator[list[tuple[int, int]]]:
    """Of each sentence's tokens."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if tokens := [match.span() for match in TOKEN.finditer(text, start, end)]:
            yield tokens


def labelled(
    text: str, sentences: Iterable[Sequence[tuple[int, int]]], mentions: Iterable[Any]
) -> Iterator[tuple[list[str], list[str]]]:
    """The words and IOB2 labels of sentences that are given by their tokens' offsets."""
    labels = {
        at: f"{'B' if at == mention.start else 'I'}-{mention.type}"
        for mention in mentions
        for at in range(mention.start, mention.end)
    }
    for tokens in sentences:
        yield [text[a:b] for a, b in tokens], [labels.get(a, "O") for a, _ in tokens]


def train(
    sentences: Iterable[tuple[list[str], list[str]]], model: Path, iterations: int = 100
) -> None:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": iterations})
    for words, labels in sentences:
        trainer.append(features(words), labels)
    trainer.train(str(model))


def load(model: Path) -> pycrfsuite.Tagger:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return tagger


def tag(tagger: pycrfsuite.Tagger, text: str) -> Iterator[list[str]]:
    for sentence in _SENTENCE_END.split(text):
        if words := TOKEN.findall(sentence):
            yield tagger.tag(features(words))


def main(models: Path, folder: Path) -> None:
    taggers = {model.stem: load(model) for model in models.glob("*.crfsuite")}
    tokens = 0
    for path in sorted(folder.rglob("*.txt")):
        tokens += sum(map(len, tag(taggers[path.parent.name], path.read_text("utf-8"))))
    print(tokens)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
