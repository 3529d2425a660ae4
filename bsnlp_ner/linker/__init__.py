"""Gives one entity one ID across forms, documents, languages, scripts and runs."""

from bsnlp_ner.linker.linking import Linker
from bsnlp_ner.linker.store import Store, open_store

__all__ = ["Linker", "Store", "open_store"]
