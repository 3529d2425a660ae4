"""simplemma's dictionaries: word form to lemma, for the tagger and the normalizer."""

import os
from collections.abc import Mapping
from functools import cache

from bsnlp_ner.language import Language
from bsnlp_ner.progress import say


def dictionary(language: Language) -> Mapping[str, str]:
    """Case matters: `kos` is listed as a common word, `Polsce` as a name."""
    return _load(language.dictionary) if language.dictionary else {}


@cache
def _load(code: str) -> Mapping[str, str]:
    """Where the cache cannot be written, simplemma warns and serves the dictionary all the same."""
    import simplemma
    from platformdirs import user_cache_path
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    folder = user_cache_path("bsnlp-ner") / f"simplemma-{simplemma.__version__}"
    if not os.path.exists(folder / f"{code}.dic"):  # noqa: PTH110 (quiet about permissions)
        say(f"Building the {code} dictionary's cache in {folder}; only the first run needs to")
    return TrieDictionaryFactory(disk_cache_dir=str(folder)).get_dictionary(code)
