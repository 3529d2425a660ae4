"""Names in Slavic-language text: found, put in their base form and linked."""

from typing import TYPE_CHECKING

from bsnlp_ner.document import Document, ListedName, Mention
from bsnlp_ner.errors import InputError

if TYPE_CHECKING:
    from bsnlp_ner.pipeline import Pipeline
else:

    def __getattr__(name: str) -> type:
        """The pipeline brings numpy with it, which `--help` should not wait for."""
        if name != "Pipeline":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from bsnlp_ner.pipeline import Pipeline

        return Pipeline


__all__ = ["Document", "InputError", "ListedName", "Mention", "Pipeline"]
