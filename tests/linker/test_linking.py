import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import Name
from bsnlp_ner.language import shipped_languages
from bsnlp_ner.linker import Linker, open_store
from bsnlp_ner.linker.lexicon import Lexicon

# Each name is a document of its own. These need no training.
SAME = """
PER  hr Aleksandar Vučić, ru Александр Вучич, uk Александр Вучіч
PER  pl Joe Biden, ru Джо Байден, uk Джозеф Байден, bg Джо Байдън
PER  pl Hillary Clinton, uk Гілларі Клінтон, ru Хиллари Клинтон, cs Hillary Clintonová
PER  pl Giuseppe Conte, ru Джузеппе Конте, bg Джузепе Конте
PER  ru Мария Захарова, sl Marija Zaharova, cs Marija Zacharovová
PER  pl Recep Tayyip Erdogan, hr Recep Erdoğan, sk Erdogan, cs R. Erdogan
PER  sk Angela Merkelová, pl Angeli Merkel, ru Меркель Ангела
PER  cs Václav Havel, cs Havla
ORG  cs Evropská komise, pl Komisja Europejska, ru Еврокомиссия, hr Europska komisija
ORG  cs Bílý dům, ru Белый дом, hr Bijela kuća, sk Biely dom, bg Белият дом
ORG  pl Światowa Organizacja Zdrowia, uk Всесвітня організація охорони здоров’я
ORG  cs Konzervativní strana, pl konserwatyści, bg Консервативна партия
ORG  cs agentura Reuters, pl Reuters, pl REUTERS
ORG  cs agentura AFP, ru АФП, pl A.F.P.
ORG  pl BBC, ru Би-би-си, hr BBC-u
ORG  pl AstraZeneca, pl Astra Zeneca, ru AstraZeneсa
PRO  cs Sputnik V, ru «Спутник V», sl Sputnik 5
PRO  pl Financial Times, cs The Financial Times, bg Файненшъл таймс
EVT  cs druhá světová válka, ru Вторая мировая война, hr Drugi svjetski rat
"""
KNOWN = """
LOCGermany       LOC  pl Niemcy, ru Германия, sl Nemčija, hr Njemačka, sk Nemecko
LOCGermany       PER  cs Němci, ru немцы, sk Nemci
LOCChina         PER  cs Číňané, sk Číňania, ru китайцы
LOCJapan         PER  cs Japonec, hr Japanci, pl Japończycy, ru японский
LOCUnitedStates  LOC  hr SAD, sk USA, sk Spojené štáty, ru США
LOCVienna        LOC  cs Vídeň, hr Beč, sl Dunaj, ru Вена
LOCBayern        LOC  cs Bavorsko, pl Bawaria, ru Бавария
ORGNATO          ORG  pl Sojusz Północnoatlantycki, sk NATO
"""
APART = """
LOC  pl Austria, pl Australia
LOC  ru Австрия, hr Australija
LOC  pl Iran, ru Ирак
LOC  cs Slovensko, cs Slovinsko
LOC  pl Słowacja, ru Словения
LOC  pl Korea Północna, ru Южная Корея
ORG  cs Evropská rada, cs Rada Evropy
ORG  hr Europsko vijeće, ru Совет Европы
ORG  bg Европейски съюз, bg Европейски здравен съюз
ORG  pl Europejski Fundusz Walutowy, ru Международный валютный фонд
PER  pl Donald Trump, pl Melania Trump, pl Donald Trump Jr.
PER  pl Jarosław Kaczyński, ru Лех Качиньский
PER  cs Jan Novák, cs Jana Nováková
PER  pl Sebastian Kurz, pl Gurzu
PRO  pl Nord Stream, pl Nord Stream 2
PRO  pl Onet, uk Ynet
"""
# One document each: the last name stands for the first.
SHORT_FORMS = """
pl PER Donald Trump; PER Angela Merkel; PER Trumpa > Trump
pl PER Melania Trump; PER Donald Trump; PER Melania
ru PER Владимир Путин; PER В. В. Путина > В. В. Путин
ru PER Владимир Путин; PER Путин В. В.
hr PER Donald Trump; PER Trumpov
sl PER Joe Biden; PER Bidnovo > Bidn
cs PER Ursula von der Leyenová; PER von der Leyenová
cs PER Petr Čech; PER Čech
pl ORG Narodowy Fundusz Zdrowia; LOC Radom; ORG NFZ
pl ORG Prawo i Sprawiedliwość; LOC Radom; ORG PiS
cs ORG Světová zdravotnická organizace; ORG WHO
bg ORG Европейска комисия (ЕК); LOC София; ORG ЕК
cs ORG Evropská komise; ORG Komise
pl ORG Sinovac Biotech; ORG Sinovac
"""


def rows(table):
    return table.strip().splitlines()


def documents(row):
    type, names = row.split(None, 1)
    return [name.replace(" ", f" {type} ", 1) for name in names.split(", ")]


@pytest.mark.parametrize("model", [None, {}], ids=["trained", "untrained"])
@pytest.mark.parametrize("row", rows(SAME))
def test_forms_and_translations_share_an_id(link, row, model):
    assert len({id for (id,) in link(*documents(row), model=model)}) == 1


@pytest.mark.parametrize("row", rows(KNOWN))
def test_known_names_have_their_id_even_alone(link, row):
    entity, row = row.split(None, 1)
    assert {link(document)[0][0] for document in documents(row)} == {entity}


@pytest.mark.parametrize("model", [None, {}], ids=["trained", "untrained"])
@pytest.mark.parametrize("row", rows(APART))
def test_near_spellings_stay_apart(link, row, model):
    ids = [id for (id,) in link(*documents(row), model=model)]
    assert len(set(ids)) == len(ids)


@pytest.mark.parametrize("document", rows(SHORT_FORMS))
def test_a_short_form_stands_for_the_long_one_of_its_document(link, document):
    (ids,) = link(document)
    assert ids[-1] == ids[0]
    assert len(set(ids)) == len(ids) - 1


@pytest.mark.parametrize("lang", shipped_languages())
def test_no_common_word_hides_another(lang):
    vocabulary = Lexicon({}, shipped_languages()).reader(lang).vocabulary
    for meaning, words in shipped_languages()[lang].linker["words"].items():
        for word in words.split():
            assert " ".join(part.meaning for part in vocabulary.thing(word)) == meaning, word


def test_a_surname_is_whoever_its_document_names(link):
    assert link(
        "pl PER Donald Trump; PER Trump",
        "pl PER Melania Trump; PER Trump",
        "pl PER Donald Trump",
        "ru PER Трамп",
    ) == [2 * ["PERDonaldTrump"], 2 * ["PERMelaniaTrump"], ["PERDonaldTrump"], ["PERDonaldTrump"]]


def test_a_feminine_surname_is_the_womans(link):
    (ids,) = link("cs PER Bill Clinton; PER Hillary Clintonová; PER Clintonová; PER Clinton")
    assert ids[2:] == [ids[1], ids[0]]
    ids = link("ru PER Олег Иванов; PER Анна Иванова", "ru PER Иванова", "ru PER Иванов")
    assert ids[0] == ids[2] + ids[1]


def test_a_lone_surname_goes_by_its_company(link):
    ids = link(
        *3 * ["pl PER Boris Johnson; LOC Londyn", "ru LOC Лондон"],
        *2 * ["pl PER Magic Johnson; ORG Lakers", "cs ORG Lakers"],
        "pl PER Johnson; ORG Lakers",
        "pl PER Johnson; LOC Londyn",
    )
    assert [row[0] for row in ids[-2:]] == ["PERMagicJohnson", "PERBorisJohnson"]


def test_one_form_names_a_person_a_city_and_a_state(link):
    (ids,) = link("pl PER George Washington; PER Washington; LOC Washington; LOC stan Waszyngton")
    assert ids == [*2 * ["PERGeorgeWashington"], "LOCWashington", "LOCWashingtonRegion"]


def test_an_acronym_has_the_meaning_of_its_document(link):
    first, second = link("pl ORG Platforma Obywatelska; ORG PO", "pl ORG Polska Orkiestra; ORG PO")
    assert first[0] == first[1] != second[0] == second[1]


def test_a_joint_name_does_not_chain_its_parts(link):
    ids = link(*3 * ["pl ORG Pfizer-BioNTech; ORG Pfizer", "cs ORG Pfizer-BioNTech; ORG BioNTech"])
    assert len({id for row in ids for id in row}) == 3


def test_one_document_does_not_chain_two_well_used_names(link):
    ids = link(
        *12 * ["pl PRO Google", "pl PRO Google Translate"], "pl PRO Google Translate; PRO Google"
    )
    assert ids[0] != ids[1]


def test_a_state_body_belongs_to_the_country_of_its_stories(link):
    ids = link(
        *3 * ["cs LOC USA; ORG Senát"],
        "ru ORG Сенат США",
        "sk ORG americký Senát",
        "pl ORG Senat; LOC Warszawa",
    )
    assert len({row[-1] for row in ids[:-1]}) == 1
    assert ids[-1][0] == "ORGSenatPL"


def test_a_people_without_a_country_is_linked_to_its_place(link):
    assert link("cs PER Skotové", "cs LOC Skotsko") == 2 * [link("cs LOC Skotsko")[0]]


def test_learned_correspondences_link_an_unseen_name(link):
    documents = "pl PRO Gama Potok", "cs PRO Gama proud"
    assert len({id for (id,) in link(*documents)}) == 1
    assert len({id for (id,) in link(*documents, model={})}) == 2


def test_the_same_company_links_an_unknown_translation(link):
    ids = link(
        *8 * ["pl PER John Bercow; ORG Izba Gmin", "bg PER John Bercow; ORG Камара на общините"],
        *8 * ["cs LOC Praha; ORG Poslanecká sněmovna", "sk LOC Praha"],
    )
    assert ids[0][1] == ids[1][1] != ids[-2][1]


def test_a_given_id_is_kept_and_attracts_forms_and_translations(link):
    ids = link("pl LOC Polska = GPE-Poland; LOC Polsce > Polska", "ru LOC Польша; PER поляки")
    assert ids == 2 * [2 * ["GPE-Poland"]]
    ids = link("pl PER Jan Kowalski = 17; PER Kowalski", "ru PER Ян Ковальский")
    assert ids == [["17", "17"], ["17"]]


def test_two_given_ids_never_merge(link):
    ids = link("pl LOC Niemcy = a; LOC Niemiec > Niemcy", "ru LOC Германия = b; LOC Германии")
    assert ids == [["a", "a"], ["b", "b"]]


def test_a_new_id_never_takes_a_given_one(link):
    assert link("pl ORG Alfa = ORGBeta; ORG Beta") == [["ORGBeta", "ORGBetax2"]]


def test_any_language_and_category_is_linked(link):
    ids = link("de DRUG Aspirin; BAND Aspirin", "en DRUG ASPIRIN", model={})
    assert ids == [["DRUGAspirin", "BANDAspirin"], ["DRUGAspirin"]]


def test_the_order_of_documents_does_not_matter(link):
    lines = rows(SHORT_FORMS) + [
        line for row in rows(SAME) + rows(APART) for line in documents(row)
    ]
    lines += ["cs ORG Senát; LOC USA", "cs ORG senátu; LOC Polsko", "pl PER Trump"]
    expected = dict(zip(lines, link(*lines), strict=True))
    for seed in range(5):
        random.Random(seed).shuffle(lines)
        assert dict(zip(lines, link(*lines), strict=True)) == expected


def test_a_huge_name_is_linked_to_its_copies(link):
    huge = "Ab " * 400_000 + "c"
    first, second, third = link(f"pl ORG {huge}", f"cs ORG {huge}", f"cs ORG {huge}d")
    assert first == second != third
    assert len(first[0]) < 80


PIECES = "Trump |Jr| II| V|D. |.|-|(|)|2|EU |МИД|Senát |USA|agentura | i |евро|Би|си|ová|ʼ|ª|²| "
TEXT = st.text(st.characters(), max_size=12) | st.lists(
    st.sampled_from(PIECES.split("|")), max_size=7
).map("".join)
NAME = st.builds(
    Name, st.sampled_from(["cs", "ru", "xx"]), TEXT, st.sampled_from(["PER", "ORG", "LOC", "日"])
)


@given(st.lists(st.tuples(NAME, TEXT), unique_by=lambda pair: pair[0], max_size=30))
def test_any_strings_get_alphanumeric_ids_that_the_store_gives_back(files, tmp_path_factory, pairs):
    linker = Linker(files, shipped_languages())
    names, bases = [name for name, _ in pairs], [base for _, base in pairs]
    document = [range(len(names))]
    (ids,) = linker.link(names, bases, document)
    assert len(ids) == len(names)
    assert all(re.fullmatch("[A-Za-z0-9]+", id) for id in ids)
    with open_store(tmp_path_factory.mktemp("store") / "entities.db") as store:
        first = linker.link(names, bases, document, store=store, digests=[b"a"])
        assert linker.link(names, bases, document, store=store, digests=[b"a"]) == first
