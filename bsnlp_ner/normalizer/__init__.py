"""Base forms of names."""

from bsnlp_ner.normalizer.normalizer import Normalizer

__all__ = ["Normalizer"]
