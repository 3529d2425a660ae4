"""Training a tagger: from several corpora and languages at once, or on top of another model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bsnlp_ner.document import Document
from bsnlp_ner.language import Language
from bsnlp_ner.tagger.batch import Batch, prepare
from bsnlp_ner.tagger.crf import Crf, labels_for
from bsnlp_ner.tagger.examples import UNSURE, Thinning, disguised, examples
from bsnlp_ner.tagger.features import BIAS, listed_places
from bsnlp_ner.tagger.finders import Baseline, Model
from bsnlp_ner.tagger.fitting import Settings, blend, fit, leaning
from bsnlp_ner.tagger.hashing import Keys
from bsnlp_ner.tagger.lexicon import Lexicon, count_capitals, learn_names
from bsnlp_ner.tagger.pieces import pieces
from bsnlp_ner.tagger.tables import Table, merged, united

_THIN_FROM = 300_000  # tokens
_THINNED = 0.5  # given back to O, of which thinning left so few
# A few topics name the same few places, which teaches too little trust in the lists. These weights
# are added to the trained ones; they are about the largest that cost little on the tuning sets.
_LISTED_PLACES = {
    "capitalised": {"U-LOC": 1.2, "O": -0.8},
    "opening country": {"U-LOC": 2.0},
    "begins": {"B-LOC": 3.2},
    "inside": {"I-LOC": 3.2},
    "ends": {"L-LOC": 3.2},
}
_FOLDS = 5
_TRUST = 0.8  # in the new weights against the starting model's
_LOOSER = 0.2  # of the penalties, so that a few examples can outweigh the starting model
_TIGHTER = 4.0  # for a language that the starting model knows little of, which has all to learn


@dataclass(frozen=True, slots=True)
class Source:
    """A topic or a corpus. A `dialect` names guidelines that differ from those wanted."""

    documents: Sequence[Document]
    dialect: str = ""


def folds(documents: Sequence[Document]) -> list[Source]:
    """One corpus as several sources, in its own order, which keeps a story together."""
    parts = [piece for document in documents for _, piece in pieces(document)]
    size = -(-len(parts) // _FOLDS)
    return [Source(parts[at : at + size]) for at in range(0, len(parts), size)]


def train_tagger(
    sources: Sequence[Source],
    languages: Mapping[str, Language],
    classes: Table,
    listed: Table,
    settings: Settings,
) -> Model:
    """One set of weights for all the languages: most features are shared, some are each one's."""
    types = _types([document for source in sources for document in source.documents])
    batches = [_batches(source.documents, languages, settings) for source in sources]

    def lexicon(without: int | None) -> Lexicon:
        rest = _all_but(batches, without)
        return Lexicon(classes, listed, *learn_names(rest, types), count_capitals(rest))

    thin = Thinning(np.random.default_rng(settings.seed), names=True) if _large(batches) else None
    whole, parts = lexicon(None), []
    for at, source in enumerate(sources):
        # A source sees only the others' names, as a new topic will.
        others, dialect = lexicon(at), source.dialect
        learn = partial(examples, thin=thin, without=settings.without, dialect=dialect)
        usage = None if dialect else whole.usage
        parts += [learn(batch, others, types, usage=usage) for batch in batches[at]]
    crf = fit(parts, types, settings).crf
    if thin:
        crf = _leaning_to(crf, {"O": _THINNED})
        if "LOC" in types and "listed" not in settings.without:
            for sort, keys in listed_places():
                crf = _leaning_to(crf, _LISTED_PLACES[sort], keys)
    return Model(crf, whole, tuple(types))


def _leaning_to(crf: Crf, weights: Mapping[str, float], keys: Keys = BIAS) -> Crf:
    scores = [weights.get(label, 0) for label in labels_for(crf.types)]
    return leaning(crf, np.array(scores, np.float32), keys)


def extend_tagger(
    base: Model,
    documents: Sequence[Document],
    language: Language,
    settings: Settings,
    related: bool = True,
) -> Model:
    """A CRF that has the base model's scores as features.

    It is linear in those, so both fold into one set of weights, as fast to tag with as any.
    """
    types = _types(documents)
    types = list(base.types) if set(types) <= set(base.types) else types
    centred = replace(base.crf, weights=base.crf.weights - base.crf.weights.mean(1, keepdims=True))
    batches = [_batches(s.documents, {language.code: language}, settings) for s in folds(documents)]
    numbered = tuple(dict.fromkeys([*base.lexicon_types, *types]))

    def lexicon(without: int | None) -> Lexicon:
        learned, usage = learn_names(_all_but(batches, without), numbered)
        old = base.lexicon
        return replace(old, learned=united(learned, old.learned), usage=merged(usage, old.usage))

    thin = Thinning(np.random.default_rng(settings.seed), names=_large(batches))
    learn = partial(examples, thin=thin, without=settings.without, prior=centred)
    parts = []
    for at, some in enumerate(batches):
        others = lexicon(at)
        parts += [learn(batch, others, types) for batch in some]
    c2 = settings.c2 * (_LOOSER if related else _TIGHTER)
    new = fit(parts, types, replace(settings, c1=settings.c1 * _LOOSER, c2=c2), dense=not related)
    # A few documents say little of the names that they lack, so a label that the base has too
    # keeps a share of its old weights. One that the documents never show keeps its distance from O.
    same = np.equal.outer(labels_for(base.types), labels_for(types)).astype(np.float32)
    common = same.sum(0) > 0
    trust = np.where(common, _TRUST * new.seen, 1).astype(np.float32)
    own, old = np.diag(trust), new.prior_weights * trust + same * (1 - trust)
    unseen = common & ~new.seen
    own[:, unseen] = own[:, :1]
    old[:, unseen] += old[:, :1] - same[:, :1]
    weights = [(new.crf, own), (centred, old)]
    moves = np.where(np.outer(common, common), np.minimum.outer(trust, trust), 1)
    transitions = moves * new.crf.transitions + (1 - moves) * (same.T @ base.crf.transitions @ same)
    return Model(blend(types, weights, transitions.astype(np.float32)), lexicon(None), numbered)


def train_baseline(documents: Sequence[Document], language: Language) -> Baseline:
    types = _types(documents)
    seen: dict[tuple[str, ...], set[str]] = {}
    for document in documents:
        batch = prepare([document], language)
        for first, last, type in zip(*batch.marked(), strict=True):
            words = tuple(batch.words.written[word] for word in batch.words.of[first : last + 1])
            seen.setdefault(words, set()).add(type)
    clear = {words: types.index(min(kinds)) for words, kinds in seen.items() if len(kinds) == 1}
    starts = {" ".join(words[:size]): -1 for words in clear for size in range(1, len(words))}
    return Baseline(tuple(types), starts | {" ".join(words): kind for words, kind in clear.items()})


def _types(documents: Sequence[Document]) -> list[str]:
    return sorted({m.type for document in documents for m in document.mentions} - {UNSURE})


def _batches(
    documents: Sequence[Document], languages: Mapping[str, Language], settings: Settings
) -> list[Batch]:
    kinds: dict[tuple[str, bool], list[Document]] = {}
    parts = [piece for document in documents for _, piece in pieces(document)]
    for document in disguised(parts, settings.seed):
        kinds.setdefault((document.lang, bool(document.sentences)), []).append(document)
    batches = (prepare(some, languages[code]) for (code, _), some in sorted(kinds.items()))
    return [batch for batch in batches if len(batch.words.of)]


def _all_but(batches: Sequence[Sequence[Batch]], source: int | None) -> list[Batch]:
    return [batch for at, some in enumerate(batches) if at != source for batch in some]


def _large(batches: Sequence[Sequence[Batch]]) -> bool:
    return sum(len(batch.words.of) for batch in _all_but(batches, None)) >= _THIN_FROM
