"""Executed notebooks as the sections and blocks that the page and ``paper.tex`` are made of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import mistune
from markupsafe import Markup

METADATA_KEY = "ripplekb"  # under which an output holds the fields of its Block
MOST_ROWS = 50
_markdown = mistune.create_markdown(escape=True, plugins=["table"])


@dataclass
class Block:
    """A piece of a section: ``prose``, ``html`` or ``text``, or what a session showed.

    A session shows a ``table``, ``figure``, ``findings``, ``note``, ``caveat``, what the study
    ``lack``s, or an ``aside`` that is for the notebook alone.
    """

    kind: str
    content: str = ""
    name: str = ""
    title: str = ""
    notes: Sequence[str] = ()
    folded: bool = False
    minor: bool = False
    sentences: Sequence[tuple[str, float]] = ()
    key: bool = False
    width: int | None = None
    min_width: int = 0
    wide: bool = False


@dataclass
class Section:
    """What follows one heading: of level 1 for a notebook's title, and 2 for a question."""

    title: str
    level: int
    anchor: str
    closed: bool
    chapter: str
    blocks: list[Block] = field(default_factory=list)

    def of(self, *kinds: str) -> list[Block]:
        """The blocks of these kinds."""
        return [block for block in self.blocks if block.kind in kinds]

    @property
    def is_empty(self) -> bool:
        """Whether the study could not support the question, which leaves only its prose."""
        return bool(self.of("lack")) and self.of("prose", "lack") == self.blocks


@dataclass
class Outline:
    """The sections of all notebooks, in order."""

    sections: list[Section]

    @property
    def main(self) -> list[Section]:
        """The main text."""
        return [one for one in self.sections if not (one.closed or one.is_empty)]

    @property
    def closed(self) -> dict[str, list[Section]]:
        """The sections that a reader opens at will, under their notebooks' titles."""
        chapters: dict[str, list[Section]] = {}
        for one in self.sections:
            if one.closed and one.blocks and not one.is_empty:
                chapters.setdefault(one.chapter, []).append(one)
        return chapters

    @property
    def caveats(self) -> list[str]:
        """What qualifies every score."""
        return [block.content for section in self.sections for block in section.of("caveat")]


def read_outline(notebooks: Iterable[Any]) -> Outline:
    """A ``#`` or ``##`` heading starts a section, which the cell's tag ``closed`` closes.

    So does folding all that the section shows.
    """
    sections: list[Section] = []

    def begin(title: str, level: int, closed: bool) -> None:
        anchor = "section-" + re.sub(r"\W+", "-", title.lower()).strip("-")
        while any(anchor == section.anchor for section in sections):
            anchor += "-again"
        sections.append(Section(title, level, anchor, closed, chapter))

    for notebook in notebooks:
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        chapter = next(iter(re.findall(r"(?m)^# (.+)", prose)), "More")
        begin("", 1, False)
        for cell in notebook.cells:
            tags = cell.metadata.get("tags", ())
            if "notebook-only" in tags:
                continue
            html = str(_markdown(cell.source)) if cell.cell_type == "markdown" else ""
            for part in filter(str.strip, re.split(r"(<h[12]>.*?</h[12]>)", html)):
                if part.startswith(("<h1>", "<h2>")):
                    begin(Markup(part).striptags(), int(part[2]), "closed" in tags)
                else:
                    sections[-1].blocks.append(Block("prose", part))
            for output in cell.get("outputs", ()):
                sections[-1].blocks += _blocks(output)
    for section in sections:
        outputs = [block for block in section.blocks if block.kind not in ("prose", "lack")]
        section.closed |= bool(outputs) and all(block.folded for block in outputs)
    return Outline([section for section in sections if section.title or section.blocks])


def _blocks(output: Any) -> Iterator[Block]:
    """Warnings, which quote paths, and widgets, which need a kernel, are left out."""
    data, metadata = output.get("data", {}), output.get("metadata", {})
    about = metadata.get(METADATA_KEY, {})
    if about.get("kind") == "aside" or "application/vnd.jupyter.widget-view+json" in data:
        return
    if output.get("name") == "stdout":
        yield Block("text", output.text)
    elif "image/png" in data:
        width = metadata.get("image/png", {}).get("width")
        yield Block(**{"kind": "figure", **about}, content=data["image/png"].strip(), width=width)
    elif about:
        yield Block(**about)
    elif "text/html" in data:
        yield Block("html", data["text/html"])
    elif "text/markdown" in data:
        yield Block("prose", str(_markdown(data["text/markdown"])))
    elif "text/plain" in data:
        yield Block("text", data["text/plain"])
