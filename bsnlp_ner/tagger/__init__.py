"""Finds the names in a text and their types, with a CRF."""

from bsnlp_ner.tagger.listed import NameList
from bsnlp_ner.tagger.model import read_model
from bsnlp_ner.tagger.pieces import in_batches
from bsnlp_ner.tagger.tagging import BATCH, Findings, Spans, Tagger
from bsnlp_ner.tagger.votes import Election

__all__ = [
    "BATCH",
    "Election",
    "Findings",
    "NameList",
    "Spans",
    "Tagger",
    "in_batches",
    "read_model",
]
