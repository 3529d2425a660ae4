"""Language files: all that differs by language, as data."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from bsnlp_ner.errors import InputError
from bsnlp_ner.shipped import CONFIGS

_KINDS = {str: "a string", list: "a list of strings", dict: "a table", bool: "true or false"}
_KEYS = {
    **dict.fromkeys(("code", "name", "dictionary", "weights_of"), str),
    **dict.fromkeys(("aliases", "related"), list),
    **dict.fromkeys(("tagger", "normalizer", "linker", "stanza"), dict),
}
NOUN_KINDS = ("body", "firm", "outlet", "work", "place", "event")
_TAGGER_KEYS = {
    **dict.fromkeys(("abbreviations", "articles", "particles", "patronymics", "disasters"), list),
    "nouns": dict,
    "cyrillic": bool,
}


@dataclass(frozen=True, eq=False)
class Language:
    """A parsed language file. Each stage reads its own table, and every key there is optional."""

    code: str
    name: str
    aliases: tuple[str, ...]
    dictionary: str  # simplemma's code, or "" for none
    related: tuple[str, ...]  # nearest first
    weights_of: str  # the language whose own weights the tagger uses
    stanza: Mapping[str, Any]  # empty unless the models were trained with Stanza
    tagger: Mapping[str, Any]
    normalizer: Mapping[str, Any]
    linker: Mapping[str, Any]
    source: str  # the file's text, which a trained model carries

    def has(self, key: str) -> bool:
        return key in tomllib.loads(self.source)

    def with_key(self, key: str, value: str | Mapping[str, Any]) -> Language:
        """With one of the top-level keys that training sets."""
        rest = re.sub(rf"(?m)^{key} *=.*\n", "", self.source)
        return parse_language(
            f"{key} = {_toml(value)}\n{rest}", f"the language file of {self.code}"
        )


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def parse_language(source: str, origin: str) -> Language:
    try:
        table = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{origin}: not valid TOML: {error}") from None
    if not re.fullmatch("[a-z]{2,8}", str(table.get("code", ""))):
        raise InputError(f'{origin}: needs a code of 2 to 8 small letters, as in code = "sk"')
    _check(table, _KEYS, origin)
    _check(tagger := table.get("tagger", {}), _TAGGER_KEYS, origin)
    _check(tagger.get("nouns", {}), dict.fromkeys(NOUN_KINDS, str), origin)
    return Language(
        code=table["code"],
        name=table.get("name", table["code"]),
        aliases=tuple(table.get("aliases", ())),
        dictionary=table.get("dictionary", ""),
        related=tuple(table.get("related", ())),
        weights_of=table.get("weights_of", table["code"]),
        stanza=table.get("stanza", {}),
        tagger=table.get("tagger", {}),
        normalizer=table.get("normalizer", {}),
        linker=table.get("linker", {}),
        source=source,
    )


def _check(table: Mapping[str, Any], known: Mapping[str, type], origin: str) -> None:
    for key, value in table.items():
        if key not in known:
            raise InputError(f"{origin}: unknown key {key!r}; there are {', '.join(known)}")
        words = value if isinstance(value, list) else ()
        if not isinstance(value, known[key]) or not all(isinstance(word, str) for word in words):
            raise InputError(f"{origin}: {key} must be {_KINDS[known[key]]}")


@cache
def shipped_languages() -> dict[str, Language]:
    """The language files under `configs/languages`, by code."""
    paths = sorted((CONFIGS / "languages").glob("*.toml"))
    return {path.stem: parse_language(path.read_text("utf-8"), str(path)) for path in paths}


def language_code(label: str, languages: Mapping[str, Language]) -> str | None:
    """The code meant by `cz`, `UA` or `pl-PL`, or None if it is none of `languages`."""
    label = label.strip().lower().replace("_", "-").partition("-")[0]
    for language in languages.values():
        if label == language.code or label in language.aliases:
            return language.code
    return None
