"""A name taken apart into words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bsnlp_ner.linker.words import Word, meant

_BODIES = frozenset(
    {"army", "congress", "court", "government", "ministry", "parliament", "police"}
    | {"prosecution", "representatives", "senate"}
)
_COMMONPLACE = frozenset(
    {"agency", "bank", "center", "commission", "committee", "council", "institute", "national"}
    | {"office", "party", "service", "union"}
)
_ABROAD = frozenset({"european", "international", "nations", "world"})


@dataclass(slots=True, eq=False)
class Phrase:
    spelling: str  # its plain letters
    key: str  # what inflection, word order and script leave unchanged
    words: tuple[Word, ...] = ()  # without fillers, designators and numbers
    numbers: tuple[str, ...] = ()
    acronym: str = ""  # its capitals, plain, if it is one
    initials: tuple[str, ...] = ()  # acronyms that could stand for it
    designator: str = ""  # `agency` in `agentura Reuters`
    country: str = ""  # `US` in `americký Senát`
    generic: bool = False  # of common words only

    @property
    def vague(self) -> bool:
        """Whether any country may have a thing of this name: `Národní banka`."""
        meanings = self.key.split()
        commonplace = len(meanings) == 1 or not _COMMONPLACE.isdisjoint(meanings)
        return self.generic and commonplace and not self.country and _ABROAD.isdisjoint(meanings)

    @property
    def national(self) -> bool:
        """Whether it names some country's state body without saying which: `Senát`."""
        return self.generic and not self.country and is_body(self.key)

    def of(self, country: str) -> Phrase:
        """As if it named the country: `Senát` becomes `Senát USA`."""
        words = (*self.words, *meant("@" + country))
        key = phrase_key(words, self.numbers)
        return replace(self, spelling=key, key=key, words=words, country=country)

    def sounds(self) -> set[str]:
        """The ways to say the whole name in one breath, weighted."""
        words = [word for word in self.words if word.sounds]
        if len(words) == 1:
            return {*words[0].sounds, *words[0].foreign}
        return {
            "".join([word.sounds[0] for word in words]),
            "".join([(word.foreign or word.sounds)[0] for word in words]),
        } - {""}

    def skeletons(self) -> set[str]:
        """The consonants of the whole name, in each reading."""
        spoken = [word.skeletons for word in self.words if word.skeletons]
        if len(spoken) == 1:
            return set(spoken[0])
        return {"".join([keys[reading] for keys in spoken]) for reading in (0, 1)}


def phrase_key(words: Sequence[Word], numbers: Sequence[str] = ()) -> str:
    return " ".join([*sorted([word.stem for word in words]), *numbers])


def is_body(meanings: str) -> bool:
    """Whether these common words name a body that each state has one of."""
    words = meanings.split()
    return not _BODIES.isdisjoint(words) and _ABROAD.isdisjoint(words)
