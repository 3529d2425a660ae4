import pytest

from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.conllu import Token, read_conllu

ROWS = [
    "# text = u Splitu",
    "1-2\tuSplitu\t_\t_\t_\t_\t_\t_\t_\t_",
    "1\tu\tu\tADP\t_\t_\t2\tcase\t_\t_",
    "2\tSplitu\tSplit\tPROPN\t_\tCase=Loc|Number=Sing\t0\troot\t_\tB-loc",
]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_words_are_read_with_their_features_and_heads(tmp_path, end):
    path = tmp_path / "a.conllu"
    path.write_bytes(end.join(ROWS).encode())
    features = {"Case": "Loc", "Number": "Sing"}
    assert read_conllu(path) == [
        [
            Token("u", "u", "ADP", {}, 1, "case", "_"),
            Token("Splitu", "Split", "PROPN", features, -1, "root", "B-loc"),
        ]
    ]


def test_a_short_line_is_named(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_text("# text\n1\tu\n")
    with pytest.raises(InputError, match=r"a\.conllu:2: 2 columns"):
        read_conllu(path)
