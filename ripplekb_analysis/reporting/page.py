"""``report.html``: the executed notebooks as one page, without code, scripts or network."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..items import NO_PARTITION
from ..study import Study
from ..views.render.templates import render
from ..views.render.wording import counted, listed
from . import opening
from .manifest import Manifest
from .outline import Block, Outline, Section
from .subject import Subject, short_hash

_MOST_SENTENCES = 3
_MOST_SYSTEMS = 16


def render_page(outline: Outline, subject: Subject, manifest: Manifest) -> str:
    """The page of a report."""
    said: set[str] = set()

    def once(notes: Iterable[str]) -> str:
        """The notes that the page has not given yet."""
        new = [note for note in dict.fromkeys(notes) if note not in said]
        said.update(new)
        return " ".join(new)

    systems = opening.system_lines(subject)
    return render(
        Path(__file__).with_name("page.html"),
        name=subject.study.name,
        scope=_scope(subject.study),
        definitions=opening.definitions(subject),
        findings=opening.key_findings(outline),
        caveats=outline.caveats,
        limits=opening.limits(subject.study),
        systems=systems[:_MOST_SYSTEMS],
        more_systems=systems[_MOST_SYSTEMS:],
        main=[_shortened(section) for section in outline.main],
        closed=outline.closed,
        unanswered=[section for section in outline.sections if section.is_empty],
        provenance=_provenance(subject, manifest),
        once=once,
    )


def _shortened(section: Section) -> Section:
    """A section of the main text, with each question's lesser sentences folded."""
    blocks: list[Block] = []
    for block in section.blocks:
        weightiest = sorted(block.sentences, key=lambda sentence: -sentence[1])
        rest = [] if block.key else weightiest[_MOST_SENTENCES:]
        blocks.append(replace(block, sentences=[s for s in block.sentences if s not in rest]))
        blocks += [Block("findings", sentences=rest, folded=True)] if rest else []
    return replace(section, blocks=blocks)


def _scope(study: Study) -> str:
    where = "" if study.partitions == [NO_PARTITION] else f" in {listed(study.partitions)}"
    n_scripted = sum(study.system_info[name].scripted for name in study.systems)
    controls = f" and {counted(n_scripted, 'scripted control')}" if n_scripted else ""
    systems = counted(len(study.systems) - n_scripted, "system")
    return f"{counted(len(study.key.items), 'item')}{where} · {systems}{controls}"


def _provenance(subject: Subject, manifest: Manifest) -> list[str]:
    options = subject.settings.options
    return [
        f"data {short_hash([file['sha256'] for file in manifest['inputs']])}",
        f"partitions {listed(subject.study.partitions)}",
        *["without † systems"] * (not subject.settings.post_hoc),
        f"parser {subject.scoring.parser}",
        f"cutoff {subject.scoring.depth_label}",
        f"{100 * options['confidence_level']:g}% {options['method']} intervals",
        f"{options['n_resamples']:,} resamples",
        f"seed {options['seed']}",
        f"ripplekb_analysis {manifest['versions'][manifest['generator']]}",
    ]
