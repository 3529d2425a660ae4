"""The public corpora that a config names, with their labels brought to the task's."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.formats.corpus import read_corpus
from bsnlp_ner.formats.factrueval import read_factrueval
from bsnlp_ner.formats.slavicner import read_slavicner
from bsnlp_ner.formats.text import read_text
from bsnlp_ner.tagger.examples import UNSURE
from bsnlp_ner.training.config import Config

_OPENING = re.compile(r"(^|[.!?\n])[^\w]*\Z")
_QUOTED = re.compile(r'["«„“]([^"«»„“”]+)["»“”]')


def task_documents(config: Config, data: Path, codes: Collection[str]) -> list[Document]:
    root = data / "slavicner"
    paths = [path for topic in config.topics for path in root.glob(f"raw/{topic}/*/*.txt")]
    if config.split:
        paths += [root / line for line in read_text(data / config.split).splitlines() if line]
    documents = read_slavicner(root, sorted({path for path in paths if path.parent.name in codes}))
    return [_wanted(document, config.not_names) for document in documents]


def _wanted(document: Document, not_names: str) -> Document:
    """Without the mentions that `not_names` describes, and without quotation marks around any."""
    mentions = (
        m._replace(start=m.start + 1, end=m.end - 1, text=m.text[1:-1])
        if _QUOTED.fullmatch(m.text)
        else m
        for m in document.mentions
        if not (not_names and _described(m, not_names))
    )
    return replace(document, mentions=tuple(mentions))


def _described(mention: Mention, pattern: str) -> bool:
    lower = mention.text.islower() or (mention.base.islower() and mention.text[1:].islower())
    line = f"{mention.type}\t{mention.entity}\t{mention.base.lower()}"
    return lower and bool(re.match(pattern, line, re.VERBOSE))


def read_public(path: Path, lang: str, types: Mapping[str, str]) -> list[Document]:
    """A column file or a part of FactRuEval. `types` maps the start of a label to ours or to O."""
    documents = read_factrueval(path, lang) if path.is_dir() else read_corpus(path, lang).documents
    starts = sorted(types, key=len, reverse=True)

    def retyped(document: Document) -> Iterator[Mention]:
        for mention in document.mentions:
            label = mention.type.lower()
            type = next((types[start] for start in starts if label.startswith(start)), UNSURE)
            if type != "O":
                yield mention._replace(type=type)

    return [replace(document, mentions=tuple(retyped(document))) for document in documents]


def sentence_keys(document: Document) -> list[str]:
    return ["".join(document.text[s[0][0] : s[-1][1]].split()) for s in document.sentences]


def learnable(document: Document, held_out: Collection[str]) -> Document:
    """With all that must not be learned marked unsure.

    That is the sentences which a report set has too, and FactRuEval's names that may begin with a
    description (`компания Газпром`), which the task leaves outside.
    """
    barred = [
        Mention(sentence[0][0], sentence[-1][1], "", "", UNSURE)
        for sentence, key in zip(document.sentences, sentence_keys(document), strict=True)
        if key in held_out
    ]
    mentions = [
        m._replace(type=UNSURE) if not document.sentences and _describes(document, m) else m
        for m in document.mentions
        if not any(sentence.start <= m.start < sentence.end for sentence in barred)
    ]
    return replace(document, mentions=tuple(sorted(mentions + barred)))


def _describes(document: Document, mention: Mention) -> bool:
    """Where a sentence opens, a description has a capital too."""
    before = document.text[max(mention.start - 5, 0) : mention.start]
    return mention.text[0].islower() or (mention.type == "ORG" and bool(_OPENING.search(before)))
