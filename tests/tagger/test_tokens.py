"""A bar parts tokens, and a double bar sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner import Document
from bsnlp_ner.document import clean
from bsnlp_ner.language import shipped_languages
from bsnlp_ner.tagger import Tagger
from bsnlp_ner.tagger.finders import Baseline
from bsnlp_ner.tagger.pieces import pieces


def sentences(text, lang):
    tagger = Tagger(Baseline(("PER",), {}), shipped_languages()[lang])
    return tagger.sentences([Document(text=text, lang=lang)])[0]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("pl", "Przyszedł| prof.| J.| Nowak|.|| Nikt| nie| czekał|."),
        ("pl", "Bielsko-Biała| i| Onet.pl| mają| ok.| 3,5| miliona"),
        ("hr", "Članica| NATO-a| i| AT&T"),
        ("uk", "Кам’янець|,| Словʼянськ| і| Куп'янськ"),
        ("ru", "Доклад| И.|П.| Зорина| в| г.| Самаре|."),
        ("ru", "Назначен| витамин| D|.|| Мария| согласна"),
        ("ru", "Это| было| в| 2020| г|.|| Самара| ждала"),
        ("ru", "«|Всё|!|»|| Он| уехал| в| Москву\u0301|."),
        ("cs", "Nadpis||\r\n\r\nPra\u00adha|\u00a0spí"),
        ("sk", "Kos\u030cice| a| Z\u030cilina"),
    ],
)
def test_tokens_and_sentences(lang, marked):
    text = marked.replace("|", "")
    found = [[text[start:end] for start, end in row] for row in sentences(text, lang)]
    assert found == [[token.strip() for token in row.split("|")] for row in marked.split("||")]


@given(st.text() | st.text("aAЖ1 .-'\"\n\r\u00ad\u0301\u200b", max_size=30))
def test_tokens_are_in_order_and_hold_every_letter(text):
    end = 0
    for start, stop in (token for row in sentences(text, "ru") for token in row):
        assert end <= start < stop <= len(text)
        assert not any(map(str.isalnum, text[end:start]))
        assert " " not in clean(text[start:stop])
        end = stop
    assert not any(map(str.isalnum, text[end:]))


def test_an_endless_sentence_is_cut():
    rows = sentences("slovo " * 3000, "cs")
    assert sum(map(len, rows)) == 3000
    assert max(map(len, rows)) <= 512


@pytest.mark.parametrize("unit", ["Věta o Praze. ", "slovo ", "x"])
def test_a_long_document_is_the_sum_of_its_pieces(unit):
    text = unit * (500_000 // len(unit))
    parts = list(pieces(Document(text=text, lang="cs")))
    assert len(parts) > 2
    assert "".join(piece.text for _, piece in parts) == text
    assert all(text.startswith(piece.text, offset) for offset, piece in parts)
