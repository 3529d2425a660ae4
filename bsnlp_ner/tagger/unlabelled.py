"""What raw text teaches: case statistics, word classes, and labels by the model itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.language import Language
from bsnlp_ner.tagger.batch import Batch, prepare
from bsnlp_ner.tagger.examples import UNSURE
from bsnlp_ner.tagger.finders import Finder, Model
from bsnlp_ner.tagger.hashing import join, number, shorten
from bsnlp_ner.tagger.lexicon import Lexicon, class_keys, count_capitals, usage_keys, word_classes
from bsnlp_ner.tagger.tables import Table, merged, table
from bsnlp_ner.tagger.tagging import Tagger
from bsnlp_ner.tagger.votes import Election

_CONTEXTS = 512  # into which the neighbours are hashed
_OFTEN = 4
_CANDIDATES = 10_000
_ALIKE = 0.4
_SURE = 0.8


def marked(finder: Finder, language: Language, documents: Sequence[Document]) -> list[Document]:
    """The documents with the finder's mentions, voted on together, without base forms or IDs."""
    findings = Tagger(finder, language).tag(documents, confidence=True)
    election = Election(finder.types)
    election.add(np.arange(len(findings.forms)), findings.ballots)
    columns = dict(election.result())
    mentions: list[list[Mention]] = [[] for _ in documents]
    for at, start, end, form, sure in zip(*(part.tolist() for part in findings.spans), strict=True):
        if (column := columns[form]) < len(finder.types):
            text, type = documents[at].text[start:end], finder.types[column]
            mentions[at].append(Mention(start, end, text, "", type, "", sure[column]))
    return [replace(d, mentions=tuple(some)) for d, some in zip(documents, mentions, strict=True)]


def self_labelled(
    model: Model, language: Language, documents: Sequence[Document]
) -> list[Document]:
    """A name counts wherever it stands if the model was sure of it anywhere."""
    tagged = marked(model, language, documents)
    sure = {
        (mention.text, mention.type)
        for document in tagged
        for mention in document.mentions
        if (mention.confidence or 0) >= _SURE
    }
    return [
        replace(
            document,
            mentions=tuple(
                m if (m.text, m.type) in sure else m._replace(type=UNSURE)
                for m in document.mentions
            ),
        )
        for document in tagged
    ]


def well_read(lexicon: Lexicon, language: Language, documents: Sequence[Document]) -> Lexicon:
    """The lexicon, with what the documents show of the stems that it lacks."""
    batch = prepare(documents, language)
    return replace(
        lexicon,
        capitals=merged(lexicon.capitals, count_capitals([batch])),
        classes=merged(lexicon.classes, _borrowed_classes(batch, lexicon.classes)),
    )


def _borrowed_classes(batch: Batch, classes: Table) -> Table:
    """A frequent stem without classes takes those of the stem with the likest neighbours."""
    words = batch.words
    examples, stems = number(usage_keys(words)[words.of])
    counts = np.bincount(stems)
    frequent = np.argsort(-counts, kind="stable")[: min((counts >= _OFTEN).sum(), 3 * _CANDIDATES)]
    row = np.full(len(counts), -1)
    row[frequent] = np.arange(len(frequent))
    rows, word = row[stems], words.of[examples[frequent]]
    contexts = np.zeros((len(frequent), _CONTEXTS), np.float32)
    for side in (1, -1):
        neighbours = join(words.stem[np.roll(words.of, side)], np.uint64(side + 1))
        np.add.at(contexts, (rows[rows >= 0], shorten(neighbours)[rows >= 0] % _CONTEXTS), 1)
    contexts = np.sqrt(contexts / (contexts.sum(0) + 1) ** 0.5)
    contexts /= np.linalg.norm(contexts, axis=1, keepdims=True)
    known = word_classes(classes, words.stem[word], batch.language)
    capital = usage_keys(words)[word] != join(words.stem[word], np.uint64(0))
    lenders = known[:, 0].nonzero()[0][:_CANDIDATES]
    borrowers, chosen = [], []
    for at in (known[:, 0] == 0).nonzero()[0].tolist() if len(lenders) else ():
        likeness = (contexts @ contexts[at])[lenders] * (capital[lenders] == capital[at])
        if likeness.max() >= _ALIKE:
            borrowers.append(at)
            chosen.append(lenders[likeness.argmax()])
    return table(class_keys(words.stem[word[borrowers]], batch.language.code), known[chosen])
