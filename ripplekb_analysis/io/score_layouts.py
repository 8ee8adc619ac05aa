"""Each layout of scores, as sheets with a row per system and item at one depth."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import Source, unknown_name
from ..metrics import HEADLINE_METRICS, SCORE_COLUMNS, SCORE_METRICS
from .folders import unzipped
from .grids import Column, Grid, cells_of, text_column
from .headers import NO_HEADER, Wanted, squeezed
from .score_headers import (
    ALIASES,
    MEASURE,
    OTHER_MEASURE,
    SUMMARY,
    VALUE,
    ScoreHeaders,
    WideHeaders,
    depth_in,
    metric_in,
)
from .sheet import UNDEFINED, Sheet, is_value
from .tables import read_grid

KNOWN = (*SCORE_COLUMNS, "k")
FILE_NAME = "the file's name"  # the header of the system column in a table that has none
_OF_THE_ITEM = ("source_id", "partition", "repeat", "n_affected", "parser", "budget", "k")
_IDS = ("query", "question", "topic")  # as the first header of a wide table

Named = dict[str, list[Column]]


class Part(NamedTuple):
    """A sheet, with the depth that its headers state and a metric whose header does."""

    sheet: Sheet
    depth: str = ""
    stated_by: str = ""


class _Scores(NamedTuple):
    metric: str
    depth: str
    column: Column


def read_parts(
    source: Path | pd.DataFrame,
    name: str | None,
    columns: Mapping[str, str],
    encoding: str | None,
    wide: str | None,
) -> tuple[list[Part], list[str]]:
    """A table's parts, and its headers. ``name`` is its system, if it has no column for that."""
    origin: Path | Source
    if isinstance(source, Path):
        origin, system = source, name or unzipped(source).stem
    else:
        called = f"the frame {name!r}" if name else "the frame"
        origin, system = Source(called, "row", source.index.tolist()), name or "system"
    wanted: Wanted = ScoreHeaders(origin, ["item_id"], KNOWN, ALIASES, columns)
    if wide is not None:
        aliases = {alias: one for alias, one in ALIASES.items() if one in ("item_id", "partition")}
        index = None if isinstance(source, Path) else source.index.name
        aliases |= {
            str(one): "item_id" for one in ("id", index) if one not in (None, *KNOWN)
        } | aliases
        wanted = WideHeaders(origin, ["item_id"], _OF_THE_ITEM, aliases, columns)
    grid = read_grid(source, wanted, encoding)
    named = grid.named(wanted)
    parts = [*(_by_row(grid, named, system) if wide is None else _by_system(grid, named, wide))]
    if not parts:
        raise grid.refusal("no column holds any scores; fill them in")
    return parts, grid.headers


def _constant(grid: Grid, header: str, text: str) -> list[Column]:
    return [Column(header, text_column(np.zeros(len(grid.lines), int), [text]))]


def _given(cells: pd.Categorical) -> np.ndarray:
    return ~cells.categories.str.lower().isin(UNDEFINED)[cells.codes]


def _statuses(cells: pd.Categorical) -> Named:
    """An empty score is an absent line, whose item is still in the key."""
    return {"status": [Column("status", text_column(_given(cells).astype(int), ["missing", ""]))]}


def _is_text(column: Column) -> bool:
    """Whether a column holds words, and not scores with a fault. A lone y or n may be either."""
    texts = [text for text in column.cells.categories if text.lower() not in UNDEFINED]
    sure = (text for text in texts if len(text) > 1 or text.isdigit())
    return not all(map(is_value, texts)) and not any(map(is_value, sure))


def _by_system(grid: Grid, named: Named, wide: str) -> Iterator[Part]:
    """A wide table: a part per system."""
    metric, depth = metric_in(wide) or "", depth_in(wide)
    if metric not in HEADLINE_METRICS or depth == "?":
        raise unknown_name("metric for wide", wide, [*HEADLINE_METRICS, "recall@10", "recall@3G"])
    if "system" in named:
        raise grid.refusal("a table with a system column is not wide; leave that option out")
    grid.sheet(named)  # refuses a system that has two columns
    first = grid.headers[0]
    shared = {name: named.pop(name) for name in ("item_id", *_OF_THE_ITEM) if name in named}
    if "item_id" not in shared and (NO_HEADER.fullmatch(first) or squeezed(first) in _IDS):
        shared["item_id"] = named.pop(first, [grid.columns[0]])
    texts = [name for name, (column,) in named.items() if _is_text(column)]
    if "item_id" not in shared and texts:
        advice = f"if it names the items, add --columns '{texts[0]}=item_id'"
        raise grid.refusal(f"{texts[0]!r} holds no scores; {advice}")
    shared.setdefault("item_id", [Column("row", cells_of(np.arange(len(grid.lines)) + 1))])
    shared |= {f"unused {name}" if name in KNOWN else name: named.pop(name) for name in texts}
    for system, scores in named.items():
        if _given(scores[0].cells).any():
            named_metrics = {*map(metric_in, re.split("[/ ]", system))} - {None, metric}
            if named_metrics or OTHER_MEASURE.search(system) or SUMMARY.fullmatch(system):
                cause = f"{system!r} seems to be another measure or a summary, not a system"
                raise grid.refusal(f"{cause}; remove that column, or rename the system")
            own = {"system": _constant(grid, "system", system), metric: scores}
            # In "bm25 R@10" the number is a depth; in "rerank@100" it is part of a name.
            stated = depth_in(system) if re.search(r"(?i)recall|complete|\br@", system) else ""
            sheet = grid.sheet(shared | own | _statuses(scores[0].cells))
            yield Part(sheet, depth or stated.strip("?"), metric)


def _by_row(grid: Grid, named: Named, system: str) -> Iterator[Part]:
    """A table with a row per system and item, and perhaps per measure."""
    # A model's reply is often called its completion.
    for one in named.get("complete", [])[:1] if "recall" in named else ():
        is_alias = squeezed(one.header) == "completion" and not one.target
        if is_alias and not all(map(is_value, one.cells.categories)):
            named[one.header] = named.pop("complete")
    scores = [
        _Scores(metric, depth_in(one.target) or depth_in(one.header), one)
        for metric in SCORE_METRICS
        for one in named.pop(metric, ())
    ]
    measure = _called(named, MEASURE)
    in_rows = measure and len(scores) < 2 and not any(metric_in(s.column.header) for s in scores)
    if in_rows and "system" not in named and (name := _called(named, ("name", "run"))):
        named["system"] = named.pop(name)
    named["system"] = _joined(named.get("system") or _constant(grid, FILE_NAME, system))
    if in_rows:
        measures = named[measure][0].cells
        if not scores or any(metric_in(one) in HEADLINE_METRICS for one in measures.categories):
            del named[measure]
            value = scores[0] if scores else _Scores("", "", named.pop(_called(named, VALUE))[0])
            return _by_measure(grid, named, measures, value)
        if len(measures.categories) == 1:
            scores = [scores[0]._replace(depth=scores[0].depth or depth_in(measures[0]))]
    return _by_depth(grid, named, scores)


def _called(named: Named, spellings: Sequence[str]) -> str:
    return next((name for one in spellings for name in named if squeezed(name) == one), "")


def _joined(pieces: list[Column]) -> list[Column]:
    """Columns that were all mapped to the system, as one whose header has a line for each."""
    if len(pieces) == 1 or not pieces[0].target:
        return pieces
    codes, distinct = pd.MultiIndex.from_arrays([one.cells for one in pieces]).factorize()
    names = ["/".join(texts) if any(texts) else "" for texts in distinct]
    return [Column("\n".join(one.header for one in pieces), text_column(codes, names))]


def _by_depth(grid: Grid, named: Named, scores: list[_Scores], keep: Any = True) -> Iterator[Part]:
    """A part for each depth, if a metric has columns at several."""
    stated = {one.depth: one.column.header for one in scores if one.depth}
    if "?" in stated:
        raise grid.refusal(f"the depth in {stated['?']!r} is unclear; write it as in @2G or @10")
    several = len({one.metric for one in scores}) < len(scores) and all(one.depth for one in scores)
    for group in (
        [[one for one in scores if one.depth == at] for at in stated] if several else [scores]
    ):
        columns = {one.metric: [s.column for s in group if s.metric == one.metric] for one in group}
        sheet = grid.sheet(named | columns, keep)
        if (len(stated) > 1 and not several) or not columns.keys() & HEADLINE_METRICS:
            raise grid.refusal(
                f"{' and '.join(map(repr, stated.values()))} were read to different depths; "
                "give each depth a recall of its own, and every metric its depth"
            )
        witness = max(group, key=lambda one: one.depth)
        yield Part(sheet, witness.depth, witness.metric)


def _by_measure(
    grid: Grid, named: Named, measures: pd.Categorical, value: _Scores
) -> Iterator[Part]:
    """A long table: each measure of ours becomes a column, and other measures are left out."""
    ours = [
        _Scores(metric, depth_in(name) or value.depth, Column(name, value.column.cells))
        for metric in SCORE_METRICS
        for name in measures.categories
        if metric_in(name) == metric
    ]
    depths = dict.fromkeys(one.depth for one in ours if one.metric in HEADLINE_METRICS)
    if not depths:
        found = ", ".join(measures.categories)[:300]
        raise grid.refusal(f"none of the measures {found!r} is a recall, such as R@10; add one")
    keys = pd.DataFrame({name: one.cells.codes for name, (one, *_) in named.items()})
    key, values = keys.groupby([*keys]).ngroup().to_numpy(), value.column.cells

    def beside_each_row(one: _Scores) -> _Scores:
        own, codes = measures == one.column.header, np.full(len(key), -1)
        codes[key[own]] = values.codes[own]
        cells = text_column(codes[key], [*values.categories, ""])
        return one._replace(column=one.column._replace(cells=cells))

    for depth in depths:
        lead, *others = (one for one in ours if one.depth == depth)
        if ((keep := measures == lead.column.header) & _given(values)).any():
            scores = [lead, *map(beside_each_row, others)]
            yield from _by_depth(grid, _statuses(values) | named, scores, keep)
