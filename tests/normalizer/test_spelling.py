import pytest

from bsnlp_ner.normalizer.spelling import plain, respell, split, unquoted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Москву\u0301", "Москву"),
        ("Фёдор Чайка", "Фёдор Чайка"),
        ("Mосквa", "Москва"),  # Latin M and a
        ("Brexitу", "Brexitу"),  # a Latin word with a Cyrillic ending
        ("Orba\u0301n", "Orbán"),
    ],
)
def test_marks_that_are_no_part_of_a_name_go(text, expected):
    assert plain(text) == expected


def test_only_quotation_marks_around_the_whole_name_go():
    assert unquoted("«Новая газета»") == "Новая газета"
    assert unquoted("«Альфа» и «Бета»") == "«Альфа» и «Бета»"
    assert unquoted('""') == '""'


def test_a_hyphen_splits_words_but_not_endings():
    assert split("Bielsko-Biała", {"a"}) == ["", "Bielsko", "-", "Biała", ""]
    assert split("NATO-a", {"a"}) == ["", "NATO-a", ""]


@pytest.mark.parametrize(
    ("word", "base", "expected"),
    [
        ("ВАРШАВЕ", "варшава", "ВАРШАВА"),
        ("McDonalda", "mcdonald", "McDonald"),
        ("Фёдора", "федор", "Фёдор"),
        ("Кам’янця", "кам'янець", "Кам’янець"),
    ],
)
def test_a_base_is_spelled_as_the_word_was(word, base, expected):
    assert respell(word, base) == expected
