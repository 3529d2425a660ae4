import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.formats.conll import (
    chunks,
    column_document,
    iob2,
    labelled_documents,
    looks_like_columns,
    render_columns,
)


@pytest.mark.parametrize(
    "labels",
    [
        "I-PER I-PER B-PER O I-LOC",
        "B-PER I-PER B-PER O B-LOC",
        "B-PER L-PER U-PER O U-LOC",
        "B-PER E-PER S-PER O S-LOC",
    ],
)
def test_every_scheme_marks_the_same_names(labels):
    assert chunks(labels.split()) == [(0, 2, "PER"), (2, 3, "PER"), (4, 5, "LOC")]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Tusk B-PER\nmówi O\n", True),
        ("-DOCSTART- -X- O\n\nTusk NNP\n", True),
        ("Tusk\nmówi\n.\n\nDuda\nteż\n", True),
        ("Peter NNP\nsays VBZ\nso RB\n", True),
        ("# text = Tusk mówi.\n1\tTusk\n2\tmówi\n3\t.\n", True),
        ("", False),
        ("Tusk\n", False),
        ("Tusk mówi.\nDuda milczy.\nSejm czeka.\n", False),
        ("TUSK MÓWI\nDUDA MILCZY\nSEJM CZEKA\n", False),
        ("007\npl\n2017-01-01\nhttp://example.org\nTytuł\nTekst\n", False),
        ("007\r\npl\r\n\r\n\r\nTytuł\r\nTekst\r\n", False),
        ("7\nTusk\tTusk\tPER\tE-1\nDuda\tDuda\tPER\tE-2\nUE\tUE\tORG\tE-3\n", False),
    ],
)
def test_columns_are_told_from_prose(text, expected):
    assert looks_like_columns(text) is expected


def test_a_column_file_keeps_its_lines_and_gains_a_column():
    text = "-DOCSTART-\tX\r\n\r\n# sent_id = 1\r\nDonald\tN\r\nTusk\tN\r\n\r\n20 000\tC\r\n#\tP"
    document = column_document(text, lang="pl", id="a", path="a")
    assert document.text == "Donald Tusk\n\n20 000 #"
    tagged = replace(document, mentions=(Mention(0, 11, "Donald Tusk", "", "PER"),))
    assert render_columns(tagged) == (
        "-DOCSTART-\tX\tO\n\n# sent_id = 1\nDonald\tN\tB-PER\nTusk\tN\tI-PER\n\n"
        "20 000\tC\tO\n#\tP\tO\n"
    )


WORD = st.text("aŻя1#=.-", min_size=1, max_size=3).filter(lambda word: word != "-X-")
LABEL = st.sampled_from(["O", "B-PER", "I-PER", "I-LOC"])


@given(st.lists(st.lists(st.tuples(WORD, LABEL), min_size=1), min_size=1))
def test_written_columns_read_back(sentences):
    text = "\n".join("".join(f"{word} {label}\n" for word, label in s) for s in sentences)
    (document,) = labelled_documents(text, "", lang="pl", id="a", path="")
    assert [document.text[a:b] for s in document.sentences for a, b in s] == [
        word for sentence in sentences for word, _ in sentence
    ]
    assert all(document.text[m.start : m.end] == m.text for m in document.mentions)
    assert labelled_documents(render_columns(document), "", lang="pl", id="a", path="") == [
        document
    ]


@given(st.lists(LABEL))
def test_iob2_keeps_the_names(labels):
    assert chunks(iob2(chunks(labels), len(labels))) == chunks(labels)


def test_a_document_without_tokens_is_only_its_marker():
    assert render_columns(Document(text="", lang="pl")) == "-DOCSTART- O\n\n"


def test_one_file_and_two_give_the_same_figures(tree, run):
    folder = tree(
        "columns",
        {
            "both": "-DOCSTART- O O\n\nJan I-PER B-PER\nHus I-PER O\n\nBrno I-LOC B-LOC\n",
            "gold": "-DOCSTART- O\n\nJan I-PER\nHus I-PER\n\nBrno I-LOC\n",
            "system": "Jan B-PER\nHus O\nBrno B-LOC\n",
            "shifted": "Jan B-PER\nBrno B-LOC\nHus O\n",
        },
    )
    one = run("evaluate", folder / "both", "--errors").stdout
    assert one.startswith("processed 4 tokens with 2 phrases; found: 2 phrases; correct: 1.")
    assert "Jan Hus (PER) -> Jan (PER)" in one
    assert run("evaluate", folder / "gold", folder / "system", "--errors").stdout == one
    report = json.loads(
        run("evaluate", folder / "both", "--against", folder / "gold", "--json").stdout
    )
    assert (report["against"]["span"]["f"], report["against"]["span"]["other"]) == (0.5, 1)
    refused = run("evaluate", folder / "gold", folder / "shifted")
    assert refused.exit_code == 1
    assert "shifted:2: the token is 'Brno'" in refused.stderr
