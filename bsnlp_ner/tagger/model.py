"""A tagger's files: numpy arrays and JSON, which hold no code."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.tagger.crf import Crf
from bsnlp_ner.tagger.finders import Baseline, Model
from bsnlp_ner.tagger.lexicon import Lexicon
from bsnlp_ner.tagger.tables import Table


def read_model(files: Mapping[str, bytes], code: str) -> Model | Baseline:
    if (baseline := f"tagger/{code}.baseline.json") in files:
        table = json.loads(files[baseline])
        return Baseline(tuple(table["types"]), table["names"])
    tables = (read_table(files[table_file(code, field.name)]) for field in fields(Lexicon))
    crf, lexicon_types = _read_crf(files[f"tagger/{code}.weights.npz"])
    return Model(crf, Lexicon(*tables), lexicon_types)


def model_files(model: Model | Baseline, code: str) -> dict[str, bytes]:
    if isinstance(model, Baseline):
        return {f"tagger/{code}.baseline.json": json.dumps(asdict(model)).encode()}
    crf = model.crf
    rows, labels = crf.weights.nonzero()
    weights = _write(
        types=np.array(crf.types),
        lexicon_types=np.array(model.lexicon_types),
        keys=crf.keys,
        counts=np.bincount(rows, minlength=len(crf.weights)).astype(np.uint16),
        labels=labels.astype(np.min_scalar_type(crf.weights.shape[1])),
        weights=crf.weights[rows, labels],
        transitions=crf.transitions,
    )
    return {f"tagger/{code}.weights.npz": weights} | {
        table_file(code, field.name): write_table(getattr(model.lexicon, field.name))
        for field in fields(Lexicon)
    }


def table_file(code: str, name: str) -> str:
    return f"tagger/{code}.{name}.npz"


def write_table(table: Table) -> bytes:
    return _write(keys=table.keys, values=table.values)


@lru_cache(maxsize=16)  # languages that were trained together share their files
def read_table(data: bytes) -> Table:
    arrays = np.load(io.BytesIO(data))
    return Table(arrays["keys"], arrays["values"])


@lru_cache(maxsize=4)
def _read_crf(data: bytes) -> tuple[Crf, tuple[str, ...]]:
    arrays = np.load(io.BytesIO(data))
    counts, transitions = arrays["counts"], arrays["transitions"]
    weights = np.zeros((len(counts), len(transitions)), np.float32)
    weights[np.arange(len(counts)).repeat(counts), arrays["labels"]] = arrays["weights"]
    crf = Crf(tuple(arrays["types"].tolist()), arrays["keys"], weights, transitions)
    return crf, tuple(arrays["lexicon_types"].tolist())


def _write(**arrays: NDArray[Any]) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()
