"""The arrays against crfsuite itself, for one and the same model."""

from dataclasses import replace

import numpy as np
import pytest

from bsnlp_ner.document import CATEGORIES
from bsnlp_ner.pack import Pack
from bsnlp_ner.shipped import MODELS
from bsnlp_ner.tagger.batch import prepare
from bsnlp_ner.tagger.crf import span_probabilities, spans, viterbi
from bsnlp_ner.tagger.examples import examples as examples_of
from bsnlp_ner.tagger.features import features
from bsnlp_ner.tagger.fitting import Settings, fit, sequences
from bsnlp_ner.tagger.model import read_model

TYPES = CATEGORIES["2017"]


@pytest.fixture(scope="module")
def both(pipeline, examples):
    """A CRF trained on three languages, and what each side needs to tag a fourth."""
    lexicon = read_model(Pack(MODELS), "cs").lexicon
    documents = {d.lang: d for d in pipeline.run(pipeline.read(examples))}
    learned = [prepare([documents[lang]], pipeline.languages[lang]) for lang in ("cs", "pl", "ru")]
    fitted = fit([examples_of(b, lexicon, TYPES) for b in learned], TYPES, Settings(iterations=20))
    batch = prepare([replace(documents["sk"], mentions=())], pipeline.languages["sk"])
    theirs = list(sequences([examples_of(batch, lexicon, TYPES)], fitted.keys))
    return fitted, fitted.crf.scores(features(batch, lexicon)), batch.tokens.first, theirs


def test_the_labels_are_crfsuites_own(both):
    fitted, scores, first, theirs = both
    expected = [int(label) for row in theirs for label in fitted.estimator.predict_single(row)]
    assert len(set(expected)) > 4
    assert viterbi(scores, fitted.crf.transitions, first).tolist() == expected


def test_the_confidence_in_one_word_is_crfsuites_marginal(both):
    fitted, scores, first, theirs = both
    marginals = [m for row in theirs for m in fitted.estimator.predict_marginals_single(row)]
    expected = [[each.get(str(4 * at + 4), 0) for at in range(len(TYPES))] for each in marginals]
    tokens = np.arange(len(first))
    ours = span_probabilities(scores, fitted.crf.transitions, first, tokens, tokens)
    np.testing.assert_allclose(ours, expected, atol=1e-4)


def test_the_confidence_in_a_span_is_the_share_of_the_paths_through_it():
    generator = np.random.default_rng(0)
    scores, moves = (generator.normal(size=(n, 5)).astype(np.float32) for n in (5, 5))
    paths = np.indices([5] * 5).reshape(5, -1).T
    weights = np.exp(scores[range(5), paths].sum(1) + moves[paths[:, :-1], paths[:, 1:]].sum(1))
    through = (paths[:, 1:4] == [1, 2, 3]).all(1)
    first = np.arange(5) == 0
    ours = span_probabilities(scores, moves, first, np.array([1]), np.array([3]))
    assert ours[0, 0] == pytest.approx(weights[through].sum() / weights.sum(), rel=1e-4)
    assert viterbi(scores, moves, first).tolist() == paths[weights.argmax()].tolist()


def test_stray_labels_still_make_spans():
    labels = np.array([1, 3, 0, 2, 3, 4, 8, 1, 1])
    found = spans(labels, np.arange(len(labels)) == 0)
    assert np.transpose(found).tolist() == [
        [0, 1, 0], [3, 4, 0], [5, 5, 0], [6, 6, 1], [7, 7, 0], [8, 8, 0],
    ]  # fmt: skip
