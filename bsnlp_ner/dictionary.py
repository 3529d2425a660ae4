"""simplemma's dictionaries: word form to lemma, for the tagger and the normalizer."""

from collections.abc import Mapping
from functools import cache

from bsnlp_ner.language import Language


def dictionary(language: Language) -> Mapping[str, str]:
    """Case matters: `kos` is listed as a common word, `Polsce` as a name."""
    return _load(language.dictionary) if language.dictionary else {}


@cache
def _load(code: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    return TrieDictionaryFactory().get_dictionary(code)
