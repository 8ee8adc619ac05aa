"""``report.html``: the executed notebooks as one page, without code, scripts or network."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import mistune
from markupsafe import Markup

from ..items import NO_PARTITION
from ..options import split_options
from ..study import Study
from ..views.render.templates import render
from ..views.render.wording import counted, listed
from .manifest import Manifest
from .session import METADATA_KEY
from .subject import Subject, short_hash

_NOT_FOR_THE_PAGE = "notebook-only"
_FORMATS = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX", ".png": "PNG", ".pdf": "PDF"}


@dataclass
class _Block:
    """Prose, an output's HTML, an image or plain text, with links to the files that hold it."""

    kind: str
    content: str
    description: str = ""
    width: int | None = None
    links: Mapping[str, str] = field(default_factory=dict)


class _Outline(mistune.HTMLRenderer):
    """Renders Markdown one level below the page's title, and lists the headings."""

    def __init__(self) -> None:
        super().__init__(escape=True)
        self.headings: dict[str, tuple[int, str]] = {}

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        title = Markup(text).striptags()
        anchor = "section-" + re.sub(r"\W+", "-", title.lower()).strip("-")
        while anchor in self.headings:
            anchor += "-again"
        self.headings[anchor] = (level, title)
        return super().heading(text, min(level + 1, 6), id=anchor)


def render_page(notebooks: Iterable[Any], subject: Subject, manifest: Manifest, name: str) -> str:
    """The page for these executed notebooks, whose files are saved under ``name``."""
    outline = _Outline()
    markdown = mistune.create_markdown(renderer=outline, plugins=["table"])
    chapters = []
    findings: dict[str, str | None] = {}  # each with the heading above it
    for notebook in notebooks:
        blocks = []
        for cell in notebook.cells:
            if _NOT_FOR_THE_PAGE in cell.metadata.get("tags", ()):
                continue
            if cell.cell_type == "markdown":
                blocks.append(_Block("prose", str(markdown(cell.source))))
            for output in cell.get("outputs", ()):
                about = output.get("metadata", {}).get(METADATA_KEY, {})
                for sentence in about.get("key_findings", ()):
                    findings.setdefault(sentence, next(reversed(outline.headings), None))
                blocks += _output_blocks(output, _links(about.get("files", ()), name), markdown)
        chapters.append(blocks)
    return render(
        Path(__file__).with_name("page.html"),
        study=subject.study,
        scope=_scope(subject.study),
        provenance=_provenance(subject, manifest),
        findings=findings,
        headings=outline.headings,
        chapters=chapters,
    )


def _output_blocks(output: Any, links: Mapping[str, str], markdown: Any) -> Iterator[_Block]:
    """Warnings, which quote paths, and widgets, which need a kernel, are left out."""
    data = output.get("data", {})
    if output.get("name") == "stdout":
        yield _Block("text", output.text)
    elif "application/vnd.jupyter.widget-view+json" in data:
        return
    elif "image/png" in data:
        width = output.metadata.get("image/png", {}).get("width")
        yield _Block("image", data["image/png"].strip(), data.get("text/plain", ""), width, links)
    elif "text/html" in data:
        yield _Block("html", data["text/html"], links=links)
    elif "text/markdown" in data:
        yield _Block("prose", markdown(data["text/markdown"]))
    elif "text/plain" in data:
        yield _Block("text", data["text/plain"])


def _links(files: Iterable[str], name: str) -> dict[str, str]:
    folders = {"results": "", "figures": f"../../figures/{name}/"}
    paths = map(PurePosixPath, files)
    return {_FORMATS[path.suffix]: folders[path.parent.name] + path.name for path in paths}


def _scope(study: Study) -> str:
    where = "" if study.partitions == [NO_PARTITION] else f" in {listed(study.partitions)}"
    return (
        f"{counted(len(study.key.items), 'item')}{where} · {counted(len(study.systems), 'system')}"
    )


def _provenance(subject: Subject, manifest: Manifest) -> list[str]:
    scoring, interval = split_options(subject.settings.options)
    return [
        f"data {short_hash([file['sha256'] for file in manifest['inputs']])}",
        f"partitions {', '.join(subject.study.partitions)}",
        *["without † systems"] * (not subject.settings.post_hoc),
        f"parser {scoring.parser}",
        f"cutoff {scoring.depth_label}",
        f"{100 * interval.confidence_level:g}% {interval.method} intervals",
        f"{interval.n_resamples:,} resamples",
        f"seed {interval.seed}",
        f"ripplekb_analysis {manifest['versions'][manifest['generator']]}",
    ]
