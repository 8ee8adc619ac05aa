"""Reading the facts in MuSiQue records."""

from collections import Counter
from functools import cache
from pathlib import Path

from msgspec import Struct

from ...io.progress import with_progress
from ...io.records import first_fields, read_records
from .extraction import paragraph_facts
from .facts import Fact


class _Paragraph(Struct):
    title: str
    paragraph_text: str
    idx: int | None = None
    is_supporting: bool = False


class _Record(Struct):
    id: str
    paragraphs: list[_Paragraph]


def is_musique(path: Path) -> bool:
    """Whether a file holds MuSiQue records and not a table of facts."""
    return "paragraphs" in first_fields(path)


def musique_facts(path: Path) -> list[Fact]:
    """Every fact, once for each record that holds its paragraph."""
    extract = cache(lambda title, text: list(paragraph_facts(title, text)))
    facts = []
    for _, record in with_progress(read_records(path, _Record), "Reading records"):
        for place, paragraph in enumerate(record.paragraphs):
            where = (
                record.id,
                paragraph.title,
                str(place if paragraph.idx is None else paragraph.idx),
            )
            for subject, measure, value, unit, at in extract(
                paragraph.title, paragraph.paragraph_text
            ):
                facts.append(
                    Fact(subject, measure, value, unit, *where, str(at), paragraph.is_supporting)
                )
    # Paragraphs of different dates can disagree, and nothing says which to believe.
    values = Counter(key for key, _ in {((f.subject, f.measure, f.unit), f.value) for f in facts})
    return [fact for fact in facts if values[fact.subject, fact.measure, fact.unit] == 1]
