"""``report.html``: the executed notebooks as one page, without code, scripts or network."""

from base64 import b64decode, b64encode
from collections.abc import Container, Iterable
from dataclasses import replace
from functools import reduce
from io import BytesIO
from pathlib import Path

from PIL import Image

from ..views.render.templates import render
from ..views.render.wording import counted, listed
from . import opening
from .manifest import Manifest
from .outline import Block, Outline, Section
from .subject import Subject, short_hash

_MOST_SENTENCES = 2
_MOST_SYSTEMS = 16
_MOST_IMAGE_BYTES = 5_000_000


def render_page(outline: Outline, subject: Subject, manifest: Manifest) -> str:
    """The page of a report."""
    said: set[str] = set()

    def once(notes: Iterable[str]) -> str:
        """The notes that the page has not given yet."""
        new = [note for note in dict.fromkeys(notes) if note not in said]
        said.update(new)
        return " ".join(new)

    figures = [block for section in outline.sections for block in section.of("figure")]
    heavy = sum(len(block.content) for block in figures) > _MOST_IMAGE_BYTES
    study, findings = subject.study, opening.key_findings(outline)
    lines = opening.system_lines(subject)
    scripted = [name for name in study.systems if study.system_info[name].scripted]
    real = [line for name, line in lines.items() if name not in scripted]
    return render(
        Path(__file__).with_name("page.html"),
        study=study,
        settings=subject.settings,
        scoring=subject.scoring,
        data_hash=short_hash([file["sha256"] for file in manifest["inputs"]]),
        version=manifest["versions"][manifest["generator"]],
        n_systems=len(real),
        definitions=opening.definitions(subject),
        findings={_without(outline.caveats, text): at for text, at in findings.items()},
        caveats=outline.caveats,
        limits=opening.limits(study),
        systems=real[:_MOST_SYSTEMS],
        more_systems={
            "further system": real[_MOST_SYSTEMS:],
            "scripted control": [lines[name] for name in scripted],
        },
        main=[_shortened(section, findings) for section in outline.main],
        closed=outline.closed,
        unanswered=[section for section in outline.sections if section.is_empty],
        once=once,
        embedded=_in_256_colours if heavy else str,
        counted=counted,
        listed=listed,
    )


def _without(caveats: Iterable[str], finding: str) -> str:
    """A finding without a caveat that the opening states anyway."""
    return reduce(str.removeprefix, caveats, finding).strip() or finding


def _in_256_colours(png: str) -> str:
    """A base64 PNG at about a third of its size."""
    smaller = BytesIO()
    image = Image.open(BytesIO(b64decode(png))).convert("RGBA")
    image.quantize(method=Image.Quantize.FASTOCTREE).save(smaller, format="png")
    return b64encode(smaller.getvalue()).decode()


def _shortened(section: Section, told: Container[str]) -> Section:
    """A section of the main text, with all but a few sentences folded.

    The opening's finding on this question stays in view, above its evidence, but those on the
    scores are not repeated. Then come the weightiest of the others.
    """
    sentences = [one for block in section.blocks for one in block.sentences]
    ranked = sorted(sentences, key=lambda one: -one[1])
    evidenced = [one for one in ranked if one[0] in told and one[1] <= 1]
    untold = [one for one in ranked if one[0] not in told]
    shown = [*evidenced, *untold[:1], *(one for one in untold[1:] if one[1])][:_MOST_SENTENCES]
    blocks = [
        replace(block, sentences=[one for one in block.sentences if one in shown])
        if block.name
        else block
        for block in section.blocks
    ]
    rest = [one for one in sentences if not any(one in block.sentences for block in blocks)]
    folded = [Block("findings", sentences=rest, folded=True)] if rest else []
    return replace(section, blocks=[*folded, *blocks])
