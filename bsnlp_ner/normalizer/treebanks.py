"""Examples from treebanks: names, and noun phrases, which inflect as the names of bodies do.

A treebank has lemmas, but a name needs `Europska`, not `europski`. So the base of each word is the
one that the declension tables give for its annotated case, gender and number.
"""

from collections.abc import Collection, Iterator
from pathlib import Path

from bsnlp_ner.formats.conllu import Token, read_conllu
from bsnlp_ner.normalizer.examples import Example
from bsnlp_ner.normalizer.grammar import ADJECTIVE, NOUN
from bsnlp_ner.normalizer.readings import SEEN, UNSEEN, Reader
from bsnlp_ner.normalizer.spelling import fold

_NAME_TYPES = {
    "Giv": "PER",
    "Sur": "PER",
    "Prs": "PER",
    "Pat": "PER",
    "Nat": "PER",
    "Geo": "LOC",
    "Com": "ORG",
    "Pro": "PRO",
}
_LABELS = {"per": "PER", "deriv-per": "PER", "loc": "LOC", "org": "ORG", "misc": "PRO"}
_SINGULAR = {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter"}
_NOUNS = ("NOUN", "PROPN")
_MODIFIERS = ("amod", "flat", "nmod")

# A phrase: where it starts and stops, its head, the words that inflect, and its type if a name.
_Span = tuple[int, int, int, list[int], str | None]


def from_treebank(path: Path, reader: Reader, held_out: Collection[str]) -> Iterator[Example]:
    """A file without trees, as hr500k is, has its names' labels in the last column."""
    seen = set()
    for sentence in read_conllu(path):
        if "".join("".join(token.form for token in sentence).split()) in held_out:
            continue
        parsed = any(token.head >= 0 for token in sentence)
        for example in _examples(sentence, (_parsed if parsed else _labelled)(sentence), reader):
            if example[:2] not in seen:
                seen.add(example[:2])
                yield example


def _examples(sentence: list[Token], spans: Iterator[_Span], reader: Reader) -> Iterator[Example]:
    for start, stop, head, inflected, type in spans:
        forms = [token.form for token in sentence[start:stop]]
        bases = [
            _base(sentence[at], sentence[head], reader) if at in inflected else sentence[at].form
            for at in range(start, stop)
        ]
        if all(bases):
            text, base = (" ".join(words).replace(" - ", "-") for words in (forms, bases))
            before = sentence[start - 1].form.lower() if start else ""
            features = sentence[head].features
            case = (
                features.get("Case", "")
                if fold(text) != fold(base) and sentence[head].upos in _NOUNS
                else ""
            )
            plural = (
                {"Sing": False, "Plur": True}.get(features.get("Number", ""))
                if sentence[head].upos in _NOUNS
                else None
            )
            if type is not None:
                yield Example(text, base, type, before, 0.7, case=case, plural=plural)
                continue
            text = text[0].upper() + text[1:] if len(text) % 4 else text
            types = (
                ("PER", "ORG")
                if _is_people(sentence[head])
                else ("ORG", "ORG", "EVT", "PRO", "LOC")
            )
            yield Example(
                text, base, types[start % len(types)], before, 0.3, case=case, plural=plural
            )
    for start, token in enumerate(sentence):
        if (
            reader.lone_adjectives
            and token.upos == "ADJ"
            and token.form.islower()
            and "Case" in token.features
            and start % 4 == 0
        ):
            type, sight = ("LOC", "PER", "ORG")[start % 3], UNSEEN if start % 5 == 1 else SEEN
            yield Example(token.form, token.lemma, type, None, 0.3, (sight,))


def _is_people(token: Token) -> bool:
    return token.features.get("Number") == "Plur" and token.features.get("Animacy") in (
        "Anim",
        "Hum",
    )


def _is_possessive(token: Token) -> bool:
    return token.upos == "ADJ" and "Poss" in token.features and token.lemma[0].isupper()


def _labelled(sentence: list[Token]) -> Iterator[_Span]:
    for start, token in enumerate(sentence):
        if token.misc.startswith("B-") and (type := _LABELS.get(token.misc[2:])):
            stop = start + 1
            while stop < len(sentence) and sentence[stop].misc.startswith("I-"):
                stop += 1
            nouns = [at for at in range(start, stop) if sentence[at].upos in _NOUNS]
            head = nouns[0] if nouns else start
            if all(t.upos in ("ADJ", "X") for t in sentence[start:head]):
                # In Wall Street Journala, a bare word precedes the one that inflects.
                rest = sentence[head + 1 : stop]
                case = sentence[head].features.get("Case")
                whole = type == "PER" or all(
                    t.upos in ("PROPN", "X", "CCONJ") for t in sentence[start:stop]
                )
                # In Republici Srpskoj more than the head inflects, but only a tree would say so.
                alike = any(t.features.get("Case") == case for t in rest)
                unclear = alike and case != "Nom" and (case != "Gen" or type == "LOC")
                if whole or not unclear:
                    yield start, stop, head, list(range(start, stop if whole else head + 1)), type


def _parsed(sentence: list[Token]) -> Iterator[_Span]:
    children: list[list[int]] = [[] for _ in sentence]
    for at, token in enumerate(sentence):
        if token.head >= 0:
            children[token.head].append(at)

    def below(at: int) -> list[int]:
        kept = (c for c in children[at] if sentence[c].relation.startswith((*_MODIFIERS, "case")))
        return [at, *(word for child in kept for word in below(child))]

    for head, token in enumerate(sentence):
        if _is_possessive(token):
            yield head, head + 1, head, [head], "PER"
        if token.upos not in _NOUNS or token.relation.startswith("flat"):
            continue
        proper = token.upos == "PROPN"
        flat = [c for c in children[head] if sentence[c].relation.startswith("flat")]
        agreeing = [c for c in children[head] if sentence[c].relation.startswith("amod")]
        tails = [c for c in children[head] if c > head and sentence[c].relation == "nmod"]
        for other in children[head]:
            joined = other == head + 2 and sentence[head + 1].upos == "CCONJ"
            if joined and proper and sentence[other].upos == "PROPN" and not children[other][1:]:
                yield head, other + 1, head, [head, other], ("LOC", "ORG")[head % 2]
        if proper:
            agreeing, tails = [c for c in agreeing if c and sentence[c].form[0].isupper()], []
        elif flat:
            if all(sentence[c].upos == "PROPN" for c in flat) and flat[-1] - flat[0] < len(flat):
                yield flat[0], flat[-1] + 1, flat[0], flat, _name_type([sentence[c] for c in flat])
            continue
        inflected = sorted([head, *flat, *agreeing])
        words = sorted([*inflected, *(word for tail in tails for word in below(tail))])
        if words[-1] - words[0] >= len(words) or len(words) > 6:
            continue
        if proper:
            type = "LOC" if agreeing else _name_type([sentence[at] for at in words])
            yield words[0], words[-1] + 1, head, inflected, type
        elif words[0] and sentence[words[0]].form[0].isupper() and len(words) > 1:
            yield words[0], words[-1] + 1, head, inflected, "ORG"
        elif len(words) > 1 or head % 4 == 0 or _is_people(token):
            yield words[0], words[-1] + 1, head, inflected, None


def _name_type(tokens: list[Token]) -> str:
    features = tokens[0].features
    if type := _NAME_TYPES.get(features.get("NameType", "")[:3]):
        return type
    one_case = len({token.features.get("Case") for token in tokens}) == 1
    person = features.get("Animacy") in ("Anim", "Hum") or (len(tokens) == 2 and one_case)
    return "PER" if person else ""


def _base(token: Token, head: Token, reader: Reader) -> str:
    """The word's part of the base form, or "" if the tables and the annotation leave it open."""
    key, lemma = fold(token.form), fold(token.lemma)
    case = token.features.get("Case")
    if token is head and _is_possessive(token):
        owners = {base for rule, base in reader.matching(lemma) if rule.case == "Poss"}
        known = [owner for owner in owners if reader.is_name(owner)]
        return known[0] if len(known) == 1 else ""
    if case in (None, "Nom"):
        return key if case or key == lemma else ""
    features = head.features | token.features
    gender = _SINGULAR.get(features.get("Gender", "")[:4].rstrip(","), "")
    if features.get("Number") == "Sing":
        genders = [gender]
        if token.upos in _NOUNS and (key == lemma or gender == "masculine"):
            return lemma
    else:
        lifeless = gender == "masculine" and features.get("Animacy") in ("Inan", "Nhum")
        genders = ["plural"] if lifeless else [f"{gender}_plural", "plural"]
    roles = (ADJECTIVE,) if token.upos == "ADJ" else (NOUN, ADJECTIVE)
    gender = next((each for each in genders if each in reader.genders), "")
    found = {
        base
        for rule, base in reader.matching(key)
        if (rule.gender, rule.case) == (gender, case) and rule.role in roles
    }
    if token.upos == "ADJ" and "Poss" not in features:
        # A name has the definite form: novi, where the lemma is nov.
        found -= (
            {lemma} if any(base != lemma and base.startswith(lemma) for base in found) else set()
        )
    if lemma in found and (token.upos in _NOUNS or gender == "masculine"):
        return lemma
    confirmed = {
        base for base in found if reader.lemma(base) in (lemma, reader.lemma(key) or lemma)
    }
    found = confirmed or (found if token.upos == "ADJ" else set())
    return found.pop() if len(found) == 1 else ""
