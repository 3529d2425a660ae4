"""Units: the names of one language that differ only in inflection, case or word order."""

from dataclasses import dataclass, field

from bsnlp_ner.linker.phrases import Phrase


@dataclass(slots=True, eq=False)
class Unit:
    lang: str
    kind: str
    phrase: Phrase
    base: str  # of its most frequent name, as are `phrase` and `type`
    type: str
    known: str  # the entity in the lexicon, if any
    rank: int  # how sure that is
    given: str = ""  # the ID in the user's name list
    stored: str = ""  # the ID in the entity store
    count: int = 0  # documents
    number: int = 0  # its place in an order that the input's order does not change
    documents: list[int] = field(default_factory=list)

    @property
    def person(self) -> bool:
        return self.kind == "PER"
