import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import ListedName, clean
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.names import read_names

TYPES = ("PER", "LOC", "ORG")
NAMES = [
    ListedName("Bank Śląski, S.A.", "ORG"),
    ListedName("Polsce", "LOC", "Polska", "GPE-Poland"),
    ListedName("Pan", None),
]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8", **options):
        path = tmp_path / "names.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_names(path, encoding, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Bank Śląski, S.A.\tORG|Polsce\tLOC\tPolska\tGPE-Poland|Pan\t-",
        '"Bank Śląski, S.A.",org,,|,,,||Polsce, Loc, Polska, GPE-Poland|Pan,never,,|',
        "sep=;|Bank Śląski, S.A.;ORG|Polsce;LOC;Polska;GPE-Poland|Pan;Never a name",
        'Name;Type;Base form;ID|"Bank|Śląski,\tS.A.";ORG|Polsce;LOC;Polska;GPE-Poland|Pan;–',
        "Moja lista;;|;;|Nazwa;Typ;Forma podstawowa;ID|Bank Śląski, S.A.;ORG|"
        "Polsce;LOC;Polska;GPE-Poland|Pan;-",
        "id;notes;TYPE;name;lemma|;x;ORG;Bank Śląski, S.A.|GPE-Poland;;LOC;Polsce;Polska|;;-;Pan",
        ";Bank Śląski, S.A.;ORG|;Polsce;LOC;Polska|;Polsce;LOC;;GPE-Poland|# tytuły|;Pan;-|;Pan;-",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_list_as_spreadsheets_save_it(read, text, end, encoding):
    assert read(text.replace("|", end), encoding, types=TYPES) == NAMES


def test_quotation_marks_typed_by_hand_stay_in_the_name(read):
    names = read('"Газпром" банк\tORG\n"Нафтогаз\tORG\nООО Ромашка"\tORG')
    assert [name.text for name in names] == ['"Газпром" банк', '"Нафтогаз', 'ООО Ромашка"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Jan,PER\nPraha", "line 2: 'Praha' has no type"),
        ("Jan,PER\n,LOC", "line 2: the name is missing"),
        ('"Jan\nHus",PER\nPraha,CITY', "line 3: 'CITY' is not a type; use LOC, ORG, PER"),
        ("Jan,PER\nBank, S.A.,ORG", "line 2: 'S.A.' is not a type"),
        ("Banku,ORG,Bank, S.A.,7", "line 1: more than 4 cells"),
        ("Jan,PER\n\nJan,-", "line 3: 'Jan' has the type 'never' here and 'PER' on line 1"),
        ("Jan,PER,,1\nJan,PER,,2", "line 2: 'Jan' has the ID '2' here and '1' on line 1"),
        ("Plzeň,LOC".encode("cp1250"), "--encoding"),
        (b"PK\x03\x04", "save the list as CSV"),
    ],
)
def test_fault_names_the_line(read, text, message):
    with pytest.raises(InputError) as error:
        read(text, types=TYPES)
    assert "names.csv: " in str(error.value) and message in str(error.value)


def test_types_are_free_unless_given(read):
    assert read("Aspirin;drug") == [ListedName("Aspirin", "DRUG")]
    assert read("") == []


@given(
    names=st.lists(st.text('Žaя ,;\t\n"', max_size=9).map("A{}".format), unique_by=clean),
    separator=st.sampled_from("\t,;"),
)
def test_whatever_a_csv_writer_saves_comes_back(tmp_path_factory, names, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([name, "PER"] for name in names)
    path = tmp_path_factory.getbasetemp() / "names.csv"
    path.write_bytes(saved.getvalue().encode())
    assert read_names(path, types=TYPES) == [ListedName(clean(name), "PER") for name in names]
