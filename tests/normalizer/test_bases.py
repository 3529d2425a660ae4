"""The shipped models' base forms."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.cli import main
from bsnlp_ner.document import Name, clean
from bsnlp_ner.language import shipped_languages
from bsnlp_ner.normalizer import Normalizer
from bsnlp_ner.pack import Pack
from bsnlp_ner.shipped import MODELS

LANGUAGES = ["bg", "cs", "hr", "pl", "ru", "sk", "sl", "uk"]
TABLES = {
    block.split("\n")[0][2:]: re.findall(r"^(\w+) +(\w+) +(\S+) \[(.+)\] +(.+)$", block, re.M)
    for block in Path(__file__).with_name("names.txt").read_text("utf-8").split("\n\n")[1:]
}


@pytest.fixture(scope="module")
def normalizers():
    return {code: Normalizer(Pack(MODELS), shipped_languages()[code]) for code in LANGUAGES}


@pytest.mark.parametrize("part", [*TABLES, *LANGUAGES])
def test_most_names_of_each_kind_and_language_come_out_right(normalizers, part):
    """The tables keep the names that the models miss, so this is a floor, not a match."""
    rows = TABLES.get(part) or [r for table in TABLES.values() for r in table if r[0] == part]
    wrong = []
    for lang, type, before, text, expected in rows:
        name = Name(lang, text, type)
        base = normalizers[lang].bases({name: {before: 1}})[name]
        if base != expected:
            wrong.append(f"{text}: {base}, not {expected}")
    assert rows
    assert len(wrong) <= len(rows) // 4, wrong


@pytest.mark.parametrize(
    ("lang", "type", "text", "expected"),
    [
        ("pl", "ORG", "Unii Europejskiej", "Unia Europejska"),
        ("pl", "PRO", "Kuriera Porannego", "Kurier Poranny"),
        ("pl", "PER", "George'a W. Busha", "George W. Bush"),
        ("pl", "PER", "Francuzów", "Francuzi"),
        ("cs", "PER", "Merkelová", "Merkelová"),
        ("cs", "LOC", "Karlových Varů", "Karlovy Vary"),
        ("sk", "PER", "Obamovu", "Obama"),
        ("sl", "PER", "Junckerjev", "Juncker"),
        ("hr", "ORG", "NATO-a", "NATO"),
        ("hr", None, "Europske komisije", "Europska komisija"),
        ("ru", "PER", "Ивановой", "Иванова"),
        ("ru", "LOC", "Москву\u0301", "Москва"),
        ("ru", "LOC", "ВАРШАВЕ", "ВАРШАВА"),
        ("ru", "PRO", "новости.рф", "новости.рф"),
        ("ru", "ORG", "НИИ им. Гамалеи", "НИИ им. Гамалеи"),
        ("bg", None, "0ʼ", "0ʼ"),
        ("ru", "ORG", "«Газпромом»", "Газпром"),
        ("uk", "LOC", "Кам’янця-Подільського", "Кам’янець-Подільський"),
        ("bg", "ORG", "Европейския съюз", "Европейски съюз"),
    ],
)
def test_a_name_alone(pipeline, lang, type, text, expected):
    assert pipeline.normalize(text, lang=lang, type=type) == expected


def test_the_shared_cases(pipeline, shared):
    lines = (shared / "cases/names.jsonl").read_text("utf-8").splitlines()
    for case in map(json.loads, lines):
        for text, expected, type in case["expect"]:
            assert pipeline.normalize(text, lang=case["lang"], type=type) == expected


def test_the_forms_of_an_unknown_name_get_one_base(pipeline):
    forms = ["Vrtichula", "Vrtichuly", "Vrtichulou", "Vrtichulovi", "Vrtichulu"]
    assert set(pipeline.normalize_all(forms, lang="cs", type="PER")) == {"Vrtichula"}


def test_a_parser_settles_an_unclear_name(normalizers):
    name = Name("cs", "Brumila", "PER")
    for lemma, case in [("Brumila", "Nom"), ("Brumil", "Gen")]:
        analyses = {name: [(lemma, case)]}
        assert normalizers["cs"].bases({name: {}}, analyses=analyses) == {name: lemma}


def test_the_order_of_names_does_not_matter(normalizers):
    names = [Name("hr", r[3], r[1]) for table in TABLES.values() for r in table if r[0] == "hr"]
    bases = normalizers["hr"].bases
    assert bases({n: {} for n in names}) == bases({n: {} for n in reversed(names)})


@given(
    st.sampled_from(LANGUAGES),
    st.text() | st.text("aAuovИваной-'’ʼ «»\"İß\u0301.1", max_size=14),
)
def test_any_name_has_a_base(normalizers, lang, text):
    name = Name(lang, clean(text), "")
    assert bool(normalizers[lang].bases({name: {}})[name]) == bool(name.text)


def test_very_long_names(pipeline):
    assert pipeline.normalize("a" * 10**6, lang="pl") == "a" * 10**6
    assert pipeline.normalize("Unii " * 100_000, lang="pl").count(" ") == 99_999


@pytest.mark.parametrize(
    ("arguments", "data", "expected"),
    [
        (["Łodzi", "Gdańska"], b"", "Łódź\nGdańsk\n"),
        ([], "\ufeffŁodzi\r\n\r\nGdańska".encode(), "Łódź\n\nGdańsk\n"),
        (["--encoding", "cp1250"], "Łodzi\n".encode("cp1250"), "Łódź\n"),
        ([], b"", ""),
    ],
)
def test_the_command_prints_a_line_for_each_line(arguments, data, expected):
    result = CliRunner().invoke(main, ["normalize", "--lang", "pl", *arguments], input=data)
    assert (result.exit_code, result.stdout) == (0, expected)


def test_the_command_names_a_wrong_encoding():
    result = CliRunner().invoke(main, ["normalize", "--lang", "pl"], input=b"\xa3odzi\n")
    assert result.exit_code == 1
    assert "standard input" in result.stderr
