"""The user's own names."""

import pytest

from bsnlp_ner import Document, ListedName, Pipeline

NAMES = [
    ListedName("Zielona Łąka", "ORG", entity="FIRM-7"),
    ListedName("Kos", "PER"),
    ListedName("Warszawa", "LOC", entity="Q270"),
    ListedName("Twitter", None),
    ListedName("Тихая гавань", "PRO", entity="BOOK1"),
]


@pytest.fixture(scope="module")
def found():
    pipeline = Pipeline.load(names=NAMES)
    return lambda text, lang="pl": [m[2:6] for m in pipeline(text, lang).mentions]


def test_a_name_is_found_in_any_case_under_its_id(found):
    assert found("Kupili udziały w Zielonej Łące.") == [
        ("Zielonej Łące", "Zielona Łąka", "ORG", "FIRM-7")
    ]
    assert found("Он читал «Тихую гавань».", "ru") == [
        ("Тихую гавань", "Тихая гавань", "MISC", "BOOK1")
    ]


def test_a_common_word_is_not_the_name_that_is_spelt_like_it(found):
    assert [name[:3] for name in found("Kos śpiewa jak kos.")] == [("Kos", "Kos", "PER")]


def test_never_a_name(found, pipeline):
    text = "Napisał o tym na Twitterze."
    assert pipeline(text, "pl").mentions
    assert found(text) == []


def test_the_id_reaches_the_other_languages_of_a_collection():
    texts = [
        Document(text="Przyjechał do Warszawy.", lang="pl"),
        Document(text="Он приехал в Варшаву.", lang="ru"),
    ]
    documents = Pipeline.load(names=NAMES).run(texts)
    assert [m.entity for document in documents for m in document.mentions] == ["Q270", "Q270"]


def test_a_longer_name_keeps_its_listed_part(found):
    assert [name[0] for name in found("Wyrok ogłosił sędzia Andrzej Kos.")] == ["Andrzej Kos"]


def test_the_list_comes_from_a_spreadsheet(cli, tmp_path):
    (tmp_path / "names.csv").write_text("Nazwa;Typ;ID\r\nZielona Łąka;org;F7\r\n", "utf-8-sig")
    options = "--lang", "pl", "--names", tmp_path / "names.csv"
    result = cli("tag", "-", "-", *options, input="Jadą z Zieloną Łąką.")
    assert result.stdout == "stdin\nZieloną Łąką\tZielona Łąka\tORG\tF7\n"
