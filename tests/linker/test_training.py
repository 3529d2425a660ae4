from bsnlp_ner.language import shipped_languages
from bsnlp_ner.linker.training import extend_linker, train_linker


def test_lists_give_organisations_and_pronunciations(link, tmp_path):
    (tmp_path / "orgs.yaml").write_text(
        "Comet League:\n  Name_ru: Союз комет\n  Abbreviation_en: CMTL\n", "utf-8"
    )
    (tmp_path / "spoken").write_text("cholmondeley\tч а м л и\t2\n", "utf-8")
    sources = {"organisations": ["orgs.yaml"], "pronunciations": ["spoken"]}
    languages = {"ru": shipped_languages()["ru"]}
    model = train_linker([], languages, tmp_path, sources)
    assert link("ru ORG Союз комет", "pl ORG CMTL", model=model) == 2 * [["ORGCometLeague"]]
    documents = "pl PER David Cholmondeley", "ru PER Дэвид Чамли"
    assert len({id for (id,) in link(*documents, model=model)}) == 1
    assert len({id for (id,) in link(*documents)}) == 2


def test_the_users_ids_rename_known_entities_in_every_language(link, files, corpus):
    model = extend_linker(files, shipped_languages(), corpus("pl LOC Polsce > Polska = GPE-Poland"))
    ids = link("pl LOC Polska; PER Polacy", "ru LOC Польша; LOC Германия", model=model)
    assert ids == [["GPEPoland", "GPEPoland"], ["GPEPoland", "LOCGermany"]]


def test_the_users_ids_are_learned_from_nothing(link, corpus):
    documents = corpus("de FIRM Großbau = Q-1; FIRM Der Riese = Q-1; FIRM Grossbaum = Q-2; FIRM X")
    model = extend_linker(None, {}, documents)
    ids = link("de FIRM Der Riese; FIRM Grossbaum; FIRM Großbau; FIRM X", model=model)
    assert ids == [["Q1", "Q2", "Q1", "FIRMX"]]


def test_the_users_ids_overrule_the_rules(link, files, corpus):
    line = "pl ORG Senat = s; PER Nowak = n; PER demokraci = d; LOC Niemcy = x; ORG PO = p"
    model = extend_linker(files, shipped_languages(), corpus(line))
    ids = link(
        "pl LOC USA; ORG Senatu; PER Nowak; PER demokraci; LOC Niemcy; ORG Plac Ok; ORG PO",
        "pl PER Anna Nowak",
        model=model,
    )
    assert [ids[0][1:5], ids[0][-1], ids[1]] == [["s", "n", "d", "x"], "p", ["PERAnnaNowak"]]


def test_extending_twice_keeps_both_and_gives_the_same_bytes(link, files, corpus):
    languages = shipped_languages()
    first = extend_linker(files, languages, corpus("pl LOC Polska = a; LOC Czechy = b"))
    second = extend_linker(first, languages, corpus("pl LOC Polska = c"))
    assert link("ru LOC Польша; LOC Чехия", model=second) == [["c", "b"]]
    assert extend_linker(first, languages, corpus("pl LOC Polska = c")) == second
