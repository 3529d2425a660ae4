import pytest

from bsnlp_ner.document import Document, Mention, Name
from bsnlp_ner.errors import InputError
from bsnlp_ner.language import parse_language, shipped_languages
from bsnlp_ner.normalizer import Normalizer
from bsnlp_ner.normalizer.model import Model
from bsnlp_ner.normalizer.readings import Reader
from bsnlp_ner.normalizer.training import extend_normalizer
from bsnlp_ner.normalizer.treebanks import from_treebank
from bsnlp_ner.pack import Pack
from bsnlp_ner.shipped import MODELS


@pytest.fixture(scope="module")
def shipped():
    return Pack(MODELS)


def documents(lang, pairs, type="LOC"):
    return [
        Document(text=text, lang=lang, mentions=(Mention(0, len(text), text, base, type),))
        for text, base in pairs
    ]


def base(files, language, text, type="LOC"):
    name = Name(language.code, text, type)
    return Normalizer(files, language).bases({name: {}})[name]


def test_a_language_without_tables_learns_endings_from_examples():
    finnish = parse_language('code = "fi"', "fi.toml")
    towns = ["Oulu", "Pori", "Kotka", "Kuopio", "Vaasa", "Salo", "Lohja", "Kemi"]
    pairs = [(f"{town}ssa", town) for town in towns] + [(town, town) for town in towns]
    files = extend_normalizer(None, finnish, documents("fi", pairs))
    assert base(files, finnish, "Mikkelissa") == "Mikkeli"
    assert base(files, finnish, "Mikkeli") == "Mikkeli"


def test_with_nothing_to_learn_from_names_stay():
    english = parse_language('code = "en"', "en.toml")
    files = extend_normalizer(None, english, documents("en", [("New York", "")]))
    assert base(files, english, "New York") == "New York"


def test_a_users_base_is_learned_and_the_rest_is_kept(shipped):
    polish = shipped_languages()["pl"]
    taught = documents("pl", [("Zgórza", "zgórze")])
    files = extend_normalizer(shipped, polish, taught)
    assert base(files, polish, "Zgórza") == "Zgórze"
    assert base(files, polish, "Zielonej Górze") == "Zielona Góra"
    assert files == extend_normalizer(shipped, polish, taught)


def test_a_new_language_starts_from_its_relative(shipped):
    bosnian = parse_language('code = "bs"\ndictionary = "hbs"\nrelated = ["hr"]', "bs.toml")
    files = extend_normalizer(shipped, bosnian, [])
    assert all(name.startswith("normalizer/bs.") for name in files)
    assert base(files, bosnian, "Centralnom bankom", "ORG") == "Centralna banka"


@pytest.mark.parametrize(
    ("row", "cause"),
    [('female = ["a y"]', "female is none of"), ('feminine = ["a"]', "not one base ending")],
)
def test_a_faulty_row_is_named(row, cause):
    language = parse_language(f'code = "xx"\n[normalizer.nouns]\n{row}', "xx.toml")
    with pytest.raises(InputError, match=cause):
        extend_normalizer(None, language, [])


def test_a_treebank_phrase_keeps_its_gender_unless_it_is_held_out(tmp_path):
    features = "Case=Loc|Gender=Fem|Number=Sing"
    path = tmp_path / "a.conllu"
    path.write_text(
        "1\tu\tu\tADP\t_\t_\t3\tcase\t_\t_\n"
        f"2\tStaroj\tstar\tADJ\t_\t{features}\t3\tamod\t_\t_\n"
        f"3\tluci\tluka\tNOUN\t_\t{features}\t0\troot\t_\t_\n"
    )
    reader = Reader(shipped_languages()["hr"], Model())
    assert [e[:2] for e in from_treebank(path, reader, ())] == [("Staroj luci", "stara luka")]
    assert list(from_treebank(path, reader, {"uStarojluci"})) == []
