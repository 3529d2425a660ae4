"""Language files: all that differs by language, as data."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from bsnlp_ner.errors import InputError
from bsnlp_ner.shipped import CONFIGS


@dataclass(frozen=True, eq=False)
class Language:
    """A parsed language file. Each stage reads its own table, and every key there is optional."""

    code: str
    name: str
    aliases: tuple[str, ...]
    dictionary: str  # simplemma's code, or "" for none
    related: tuple[str, ...]  # nearest first
    tagger: Mapping[str, Any]
    normalizer: Mapping[str, Any]
    linker: Mapping[str, Any]
    source: str  # the file's text, which a trained model carries


def parse_language(source: str, origin: str) -> Language:
    try:
        table = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{origin}: not valid TOML: {error}") from None
    if not isinstance(table.get("code"), str):
        raise InputError(f'{origin}: a language file starts with its code, as in code = "sk"')
    return Language(
        code=table["code"],
        name=table.get("name", table["code"]),
        aliases=tuple(table.get("aliases", ())),
        dictionary=table.get("dictionary", ""),
        related=tuple(table.get("related", ())),
        tagger=table.get("tagger", {}),
        normalizer=table.get("normalizer", {}),
        linker=table.get("linker", {}),
        source=source,
    )


@cache
def shipped_languages() -> dict[str, Language]:
    """The language files under `configs/languages`, by code."""
    folder = CONFIGS / "languages"
    return {
        path.stem: parse_language(
            "\n".join(
                part.read_text("utf-8")
                for part in [path, *sorted(folder.glob(f"{path.stem}.*.toml"))]
            ),
            str(path),
        )
        for path in sorted(folder.glob("??.toml"))
    }


def language_code(label: str, languages: Mapping[str, Language]) -> str | None:
    """The code meant by `cz`, `UA` or `pl-PL`, or None if it is none of `languages`."""
    label = label.strip().lower().replace("_", "-").partition("-")[0]
    for language in languages.values():
        if label == language.code or label in language.aliases:
            return language.code
    return None
