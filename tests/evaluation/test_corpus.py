from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.corpus import read_corpus
from bsnlp_ner.formats.occurrences import find_mentions
from bsnlp_ner.formats.response import Line

HEADER = "7\n{}\n2020-01-01\nhttp://example.org\n"


def names(corpus):
    return [[(m.text, m.base, m.type) for m in d.mentions] for d in corpus.documents]


def test_numbered_columns_with_comments(tree):
    text = "# newdoc id = a\n# text = Jan\n1|Jan|B-PER|O|-\n\n"
    text += "# newdoc\n1-2|ab|_|_|_\n1|Brno|U-town|O|-\n"
    corpus = read_corpus(tree("data", {"a.iob2": text, "README.md": "About it"}), "cs")
    assert names(corpus) == [[("Jan", "", "PER")], [("Brno", "", "town")]]
    assert corpus.documents[1].sentences == (((0, 4),),)


def test_columns_beside_a_raw_folder_are_still_columns(tree):
    data = tree(
        "data", {"raw/a": "Jan spí.", **dict.fromkeys(["ner/a", "gold/a"], "Jan B-PER\nspí O\n")}
    )
    for folder in ("ner", "gold"):
        assert names(read_corpus(data / folder, "cs")) == [[("Jan", "", "PER")]]


def test_a_lower_cased_response_pairs_by_id_and_regains_its_capitals(tree):
    folder = tree(
        "data",
        {
            "raw/t/pl/file_7.txt": HEADER.format("pl") + "Tytuł\nW Unii Europejskiej i w Unii.",
            "gold/t/pl/7.txt": "\ufeff7\nunii|unia|ORG|1\n"
            "unii europejskiej|unia europejska|ORG|1\nusa|usa|LOC|2\n",
            "raw/t/cz/a.txt": HEADER.format("cz") + "Brno",
            "gold/t/cz/a.txt": "7\nbrno|brno|LOC|3\n",
        },
    )
    for path in (folder, folder / "gold/t", folder / "raw/t/pl"):
        corpus = read_corpus(path, "pl")
        assert names(corpus) == [
            [("Unii Europejskiej", "Unia Europejska", "ORG"), ("Unii", "Unia", "ORG")]
        ]
        assert corpus.not_found == 1


def test_responses_beside_their_texts_in_a_new_language(tree):
    folder = tree("data", {"a.txt": "Take aspirin.", "a.txt.out": "a\naspirin|aspirin|DRUG|1\n"})
    assert names(read_corpus(folder, "en")) == [[("aspirin", "aspirin", "DRUG")]]


@pytest.mark.parametrize(
    "form, lower_cased, text, expected",
    [
        ("Most", False, "Most má most, Mostecko dva", ["Most"]),
        ("most", True, "MOST: Most má most", ["MOST", "Most"]),
        ("RIM", False, "RIM\nPotuje v Rim. Rim čaka", ["RIM", "Rim", "Rim"]),
        ("PO", False, "Po wyborach PO poszła po swoje", ["PO"]),
        ("po", True, "Po wyborach PO poszła po swoje", ["PO"]),
        ("koronawirus", False, "Koronawirus to koronawirus", ["Koronawirus", "koronawirus"]),
        ("Donald Tusk", False, "Donald\nTusk, Donald\n\nTusk", ["Donald\nTusk"]),
        ("Miloš", False, "Mi\u00adlos\u030c a Milos", ["Mi\u00adlos\u030c"]),
    ],
)
def test_which_occurrences_are_the_name(form, lower_cased, text, expected):
    mentions, _ = find_mentions(text, [Line(form, form, "X", "1")], lower_cased=lower_cased)
    assert [mention.text for mention in mentions] == expected


@given(st.text("aA ž-\n\u0301"), st.lists(st.text("aA ž-", max_size=4)), st.booleans())
def test_occurrences_are_true_to_the_text_and_apart(text, forms, lower_cased):
    lines = [Line(form, form, "X", "1") for form in forms]
    mentions, _ = find_mentions(text, lines, lower_cased=lower_cased)
    assert all(text[m.start : m.end] == m.text for m in mentions)
    assert all(a.end <= b.start for a, b in pairwise(mentions))


def test_offsets_survive_crlf_and_keep_to_one_language(tree):
    files = {
        "raw/t/pl/a.txt": "Tytuł\r\nTusk",
        "ner/t/pl/a.tsv": "6|10|Tusk|Tusk|PER|T\r\n0|4|Duda|Duda|PER|D\r\n",
        "raw/t/cs/a.txt": "Brno",
        "ner/t/cs/a.tsv": "0|4|Brno|Brno|LOC|B\n",
    }
    corpus = read_corpus(tree("data", files), "pl")
    assert (names(corpus), corpus.not_found) == ([[("Tusk", "Tusk", "PER")]], 1)


def test_corrected_jsonl_loses_overlaps_and_other_languages(tree):
    spans = '[{"start": 4, "end": 7, "type": "X"}, {"start": 0, "end": 7, "type": "PER"}]'
    lines = [
        f'{{"lang": "{lang}", "text": "Jan Hus", "mentions": {spans}}}' for lang in ("cz", "pl")
    ]
    corpus = read_corpus(tree("data", {"a.jsonl": "\n".join(lines)}), "cs")
    assert names(corpus) == [[("Jan Hus", "", "PER")]]


@pytest.mark.parametrize(
    "files, message",
    [
        ({"a": "Jan B-PER\nspí O\nBrno LOC\n"}, "a:3: 'LOC' is not a label"),
        ({"a": "Jan B-PER\nspí\ndnes O\n"}, "a:2: 1 column"),
        ({"a": "Jen obyčejný text."}, "a corpus is column files"),
        ({"raw/a": "Jan", "gold/a": "a\n\nJan Jan PER 1\n"}, "a:3: expected MENTION"),
        ({"raw/a": "Jan", "gold/a": ""}, "a:1: empty"),
        ({"raw/a": "Jan", "gold/a": "a\n|Jan|PER|1\n"}, "a:2: expected MENTION"),
        ({"raw/a": "Jan", "gold/b": "b\n"}, "b:1: no text"),
        ({"raw/a.txt": "Jan", "ner/a.tsv": "0|3|Jan|Jan|PER|1\nx|3|Jan\n"}, "a.tsv:.*2"),
        ({"pl/a": "Jan B-PER\nśpi O\n"}, "no labelled documents in the language 'cs'"),
    ],
)
def test_a_fault_is_told_with_its_place(tree, files, message):
    with pytest.raises(InputError, match=message):
        read_corpus(tree("data", files), "cs")


@pytest.mark.parametrize(
    "folder, lang, count",
    [
        ("ner/uner-slovak-snk", "sk", 4258),
        ("ner/kpwr-ner", "pl", 4430),
        ("conll/wikigold-en", "en", 3558),
    ],
)
def test_public_corpora_have_their_published_number_of_names(shared, folder, lang, count):
    assert sum(map(len, names(read_corpus(shared / "data" / folder, lang)))) == count
