from pathlib import Path

import pytest

from bsnlp_ner.document import Document, Mention, Name
from bsnlp_ner.language import shipped_languages
from bsnlp_ner.linker import Linker
from bsnlp_ner.linker.training import train_linker

CORPUS = 3 * [
    "pl ORG Sojusz Północnoatlantycki = ORG-NATO",
    "ru ORG НАТО = ORG-NATO",
    "cs LOC USA = GPE-USA; LOC Spojené státy = GPE-USA",
    "ru LOC США = GPE-USA",
    "pl ORG Unia Europejska = ORG-European-Union; ORG UE = ORG-European-Union",
    "pl PRO Alfa Potok = PRO-Blue-Stream; PRO Beta Potok = PRO-Sun-Stream",
    "cs PRO Alfa proud = PRO-Blue-Stream; PRO Beta proud = PRO-Sun-Stream",
]


def parse(line):
    """`pl PER Trumpa > Trump = ID; LOC Polska` as its language and its mentions."""
    lang, _, rest = line.partition(" ")
    mentions = []
    for item in filter(None, rest.split("; ")):
        item, _, entity = item.partition(" = ")
        type, _, item = item.partition(" ")
        form, _, base = item.partition(" > ")
        mentions.append(Mention(0, len(form), form, base or form, type, entity))
    return Document(text=line, lang=lang, mentions=tuple(mentions))


@pytest.fixture(scope="session")
def corpus():
    return lambda *lines: list(map(parse, lines))


@pytest.fixture(scope="session")
def files():
    return train_linker(list(map(parse, CORPUS)), shipped_languages(), Path(), {})


@pytest.fixture(scope="session")
def link(files):
    """Links documents written as for `parse`, whose IDs count as given. Gives lists of IDs."""
    trained = Linker(files, shipped_languages())

    def link(*lines, model=None, store=None):
        numbers, bases, given, rows = {}, [], {}, []
        for document in map(parse, lines):
            rows.append([])
            for mention in document.mentions:
                name = Name(document.lang, mention.text, mention.type)
                if name not in numbers:
                    numbers[name] = len(bases)
                    bases.append(mention.base)
                if mention.entity:
                    given[numbers[name]] = mention.entity
                rows[-1].append(numbers[name])
        linker = trained if model is None else Linker(model, shipped_languages())
        digests = [line.encode() for line in lines]
        linked = linker.link(list(numbers), bases, rows, given=given, store=store, digests=digests)
        return [list(row) for row in linked]

    return link
