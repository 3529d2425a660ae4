"""Make the tagger's word classes: clusters of multilingual BERT's vectors for frequent words.

    pip install torch transformers wordfreq
    python scripts/word_classes.py classes.npz                  (about 25 minutes on one core)
    bsnlp-ner train release --data data --out models --classes classes.npz

Every model folder carries the result, so neither tagging nor retraining needs torch.
"""

from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.dictionary import dictionary
from bsnlp_ner.language import Language, parse_language, shipped_languages
from bsnlp_ner.tagger.lexicon import class_keys
from bsnlp_ner.tagger.model import write_table
from bsnlp_ner.tagger.stems import stems_of
from bsnlp_ner.tagger.tables import table

ENCODER = "google-bert/bert-base-multilingual-cased"
LAYERS = 8
STEMS = 40_000  # per language
CLUSTERS = (64, 255, 2048, 700)
DIMENSIONS = 128
FOREIGN = ("en", "de")  # whose names are common in Slavic news
WORDFREQ_CODES = {"hr": "sh"}


def vocabulary(language: Language) -> list[str]:
    """The commonest form of each common stem, capitalised unless it is a common word."""
    import wordfreq

    listed = wordfreq.top_n_list(WORDFREQ_CODES.get(language.code, language.code), 150_000)
    words = [word for word in listed if word.replace("-", "").isalpha()]
    forms: dict[int, str] = {}
    for word, stem in zip(words, stems_of(words, language).tolist(), strict=True):
        forms.setdefault(stem, word)
    lemmas = dictionary(language)
    common = list(forms.values())[:STEMS]
    return [word if lemmas.get(word, "").islower() else word.capitalize() for word in common]


def encode(words: list[str]) -> NDArray[np.float16]:
    """Each word by itself: the mean over its pieces."""
    import torch
    import transformers

    library: Any = transformers
    pieces = library.AutoTokenizer.from_pretrained(ENCODER)(words)["input_ids"]
    model = library.AutoModel.from_pretrained(
        ENCODER, num_hidden_layers=LAYERS, add_pooling_layer=False
    )
    model = model.eval().to(torch.bfloat16)
    lengths = np.array([len(word) for word in pieces])
    vectors = np.zeros((len(words), model.config.hidden_size), np.float16)
    with torch.inference_mode():
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, len(alike) // 256 + 1):
                states = model(torch.tensor([pieces[row] for row in rows])).last_hidden_state
                vectors[rows] = states.float()[:, 1:-1].mean(1).numpy()
    return vectors


def cluster(vectors: NDArray[np.float32]) -> NDArray[np.uint16]:
    """Word × clustering, numbered from 1."""
    from sklearn.cluster import MiniBatchKMeans

    vectors = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    # Half whitened, so that the few strongest directions do not decide everything.
    points = vectors @ axes[:, ::-1][:, :DIMENSIONS] / variances[::-1][:DIMENSIONS] ** 0.25
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    means = partial(MiniBatchKMeans, batch_size=8192, init="random", n_init=1, random_state=0)
    classes = [means(k, max_iter=6, max_no_improvement=None).fit_predict(points) for k in CLUSTERS]
    return np.array(classes, np.uint16).T + np.uint16(1)


@click.command(help=__doc__)
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--cache", type=click.Path(path_type=Path), help="Keeps each language's vectors.")
def main(out: Path, cache: Path | None) -> None:
    foreign = [parse_language(f'code = "{code}"\ndictionary = "{code}"', "") for code in FOREIGN]
    vectors, own, anywhere, ranks = [], [], [], []
    for language in [*shipped_languages().values(), *foreign]:
        words = vocabulary(language)
        kept = cache and cache / f"{language.code}.npy"
        vectors.append(np.load(kept) if kept and kept.exists() else encode(words))
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            np.save(kept, vectors[-1])
        stems = stems_of(words, language)
        own.append(class_keys(stems, language.code))
        anywhere.append(class_keys(stems, ""))
        ranks.append(np.arange(len(words)))
    classes = cluster(np.concatenate(vectors).astype(np.float32))
    # A language that lacks a stem takes it from the one in which it is commonest.
    order = np.concatenate(ranks).argsort(kind="stable")
    keys = np.concatenate([*own, np.concatenate(anywhere)[order]])
    out.write_bytes(write_table(table(keys, np.concatenate([classes, classes[order]]))))


if __name__ == "__main__":
    main()
