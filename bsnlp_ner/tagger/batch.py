"""Documents of one language, made ready for tagging or training together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bsnlp_ner.document import Analysis, Document
from bsnlp_ner.language import Language
from bsnlp_ner.tagger.hashing import Ints
from bsnlp_ner.tagger.tokens import Tokens, tokenize
from bsnlp_ner.tagger.words import Words, distinct_words


@dataclass(frozen=True, slots=True)
class Batch:
    documents: Sequence[Document]
    language: Language
    tokens: Tokens
    words: Words
    analysis: Sequence[Analysis] | None  # per token, if Stanza gave the tokens

    def marked(self) -> tuple[Ints, Ints, list[str]]:
        """The documents' own mentions as first tokens, last tokens and types."""
        rows = [
            (origin + mention.start, origin + mention.end, mention.type)
            for document, origin in zip(self.documents, self.tokens.origins.tolist(), strict=True)
            for mention in document.mentions
        ]
        starts, ends = (
            self.tokens.characters.places(np.array([row[side] for row in rows], np.intp))
            for side in (0, 1)
        )
        first = self.tokens.ends.searchsorted(starts, "right")
        last = self.tokens.starts.searchsorted(ends) - 1
        kept = (first <= last).nonzero()[0]
        return first[kept], last[kept], [rows[index][2] for index in kept.tolist()]


def prepare(documents: Sequence[Document], language: Language) -> Batch:
    analysis = None
    if language.stanza:
        from bsnlp_ner.tagger.parsing import parse

        documents, analysis = parse(documents, language)
    tokens = tokenize(documents, language)
    return Batch(documents, language, tokens, distinct_words(tokens, language), analysis)
