"""Each layout of scores, as sheets with a row per system and item at one depth."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError, Source, unknown_name
from ..metrics import HEADLINE_METRICS, SCORE_COLUMNS, SCORE_METRICS
from .folders import unzipped
from .grids import Column, Grid, cells_of, text_column
from .headers import NO_HEADER, Wanted
from .score_headers import (
    ALIASES,
    ScoreHeaders,
    WideHeaders,
    depth_in,
    measure_and_value,
    metric_in,
    place_of,
)
from .sheet import Sheet, is_value
from .tables import read_grid

KNOWN = (*SCORE_COLUMNS, "k")
FILE_NAME = "the file's name"  # the header of the system column in a table that has none
_OF_THE_ITEM = ("source_id", "partition", "repeat", "n_affected", "parser", "budget", "k")

Names = dict[str, list[int]]


class Part(NamedTuple):
    """A sheet, with the depth that its headers state and a metric whose header does."""

    sheet: Sheet
    depth: str = ""
    stated_by: str = ""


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
    if wide is not None:
        aliases = {alias: one for alias, one in ALIASES.items() if one in ("item_id", "partition")}
        wanted: Wanted = WideHeaders(
            origin, ["item_id"], _OF_THE_ITEM, aliases | {"id": "item_id"}, columns
        )
        grid = read_grid(source, wanted, encoding)
        return [*_by_column(grid, wanted.names(grid.headers), wide)], grid.headers
    wanted = ScoreHeaders(origin, ["item_id"], KNOWN, ALIASES, columns)
    grid = read_grid(source, wanted, encoding)
    return [*_by_row(grid, wanted, system)], grid.headers


def _with(grid: Grid, names: Names, name: str, column: Column) -> tuple[Grid, Names]:
    return replace(grid, columns=[*grid.columns, column]), names | {name: [len(grid.columns)]}


def _constant(grid: Grid, header: str, text: str) -> Column:
    return Column(header, text_column(np.zeros(len(grid.lines), int), [text]))


def _is_text(column: Column) -> bool:
    texts = [text for text in column.cells.categories if text]
    return bool(texts) and not any(map(is_value, texts))


def _by_column(grid: Grid, names: Names, wide: str) -> Iterator[Part]:
    """A wide table: a part per system, without the items that it leaves empty."""
    metric, depth = metric_in(wide), depth_in(wide)
    if metric not in HEADLINE_METRICS or depth == "?":
        raise unknown_name("metric for wide", wide, [*HEADLINE_METRICS, "recall@10", "recall@3G"])
    grid.sheet(names)  # refuses a system that has two columns
    others = {name: at for name, at in names.items() if name not in ("item_id", *_OF_THE_ITEM)}
    systems = {name: at for name, at in others.items() if not _is_text(grid.columns[at[0]])}
    shared = {name: at for name, at in names.items() if name not in systems}
    shared = {
        f"unused {name}" if name in others and name in KNOWN else name: at
        for name, at in shared.items()
    }
    if "item_id" not in names and NO_HEADER.fullmatch(grid.headers[0]):
        shared["item_id"] = [0]
    elif "item_id" not in names:
        for name in [name for name in others if name not in systems][:1]:
            cause = (
                f"{name!r} holds no scores; if it names the items, add --columns '{name}=item_id'"
            )
            raise InputError(cause, grid.origin, grid.header_line)
        numbers = Column("row", cells_of(np.arange(len(grid.lines)) + 1))
        grid, shared = _with(grid, shared, "item_id", numbers)
    if not systems:
        raise InputError("no column holds a system's scores", grid.origin, grid.header_line)
    for system, (place,) in systems.items():
        kept = {name: grid.columns[at] for name, (at,) in shared.items()}
        kept |= {"system": _constant(grid, "system", system), metric: grid.columns[place]}
        one = replace(grid, columns=[*kept.values()])
        if (given := _is_given(kept[metric])).any():
            yield Part(
                one.rows(given).sheet({name: [at] for at, name in enumerate(kept)}), depth, metric
            )


def _is_given(column: Column) -> np.ndarray:
    return ~column.cells.isin(["", "NA", "NaN", "nan", "N/A", "n/a", "-", "–", "null"])


def _by_row(grid: Grid, wanted: Wanted, system: str) -> Iterator[Part]:
    """A table with a row per system and item, and perhaps per measure."""
    headers, names = grid.headers, wanted.names(grid.headers)
    targets = wanted.mapped(headers)
    # A model's reply is often called its completion.
    for at in names.get("complete", [])[:1]:
        is_alias = (
            "recall" in names and at not in targets and place_of([headers[at]], "completion") == 0
        )
        if is_alias and not all(map(is_value, grid.columns[at].cells.categories)):
            names[headers[at]] = names.pop("complete")
    metrics = {at: name for name in SCORE_METRICS for at in names.pop(name, ())}
    depths = {at: depth_in(targets.get(at, "")) or depth_in(headers[at]) for at in metrics}

    measure, value = measure_and_value(headers)
    is_long = measure is not None and not any(metric_in(headers[at]) for at in metrics)
    if is_long and "system" not in names and (at := place_of(headers, "name", "run")) is not None:
        names = {"system" if places == [at] else name: places for name, places in names.items()}
    grid, names = _with_system(grid, names, targets, system)
    if is_long and len(metrics) <= 1:
        value = next(iter(metrics), value)
        measures = grid.columns[measure].cells.categories
        if not metrics or any(metric_in(one) in HEADLINE_METRICS for one in measures):
            names = {name: at for name, at in names.items() if at[0] not in (measure, value)}
            yield from _by_measure(grid, names, measure, value, depths.get(value, ""))
            return
        if len(measures) == 1:
            depths[value] = depths[value] or depth_in(measures[0])
    yield from _by_depth(grid, names, metrics, depths)


def _with_system(
    grid: Grid, names: Names, targets: Mapping[int, str], name: str
) -> tuple[Grid, Names]:
    """One column for the system: the table's own, several that were mapped to it, or its name."""
    if "system" not in names:
        return _with(grid, names, "system", _constant(grid, FILE_NAME, name))
    if len(names["system"]) == 1 or names["system"][0] not in targets:
        return grid, names
    pieces = [grid.columns[at] for at in names["system"]]
    codes, distinct = pd.MultiIndex.from_arrays([one.cells for one in pieces]).factorize()
    joined = ["/".join(texts) if any(texts) else "" for texts in distinct]
    header = "\n".join(one.header for one in pieces)
    return _with(grid, names, "system", Column(header, text_column(codes, joined)))


def _by_depth(
    grid: Grid, names: Names, metrics: Mapping[int, str], depths: Mapping[int, str]
) -> Iterator[Part]:
    """A part for each depth that has its own columns."""
    stated = {depth: at for at, depth in depths.items() if depth}
    if "?" in stated:
        cause = f"the depth in {grid.headers[stated['?']]!r} is unclear; write it as in @2G or @10"
        raise InputError(cause, grid.origin, grid.header_line)
    several = len({*metrics.values()}) < len(metrics) and all(depths.values())
    for depth, witness in (stated if several else dict([*stated.items()][:1])).items() or [("", 0)]:
        places = [at for at in metrics if not several or depths[at] == depth]
        here: Names = {}
        for at in places:
            here.setdefault(metrics[at], []).append(at)
        sheet = grid.sheet(names | here)
        if (len(stated) > 1 and not several) or not here.keys() & HEADLINE_METRICS:
            one, other = (grid.headers[at] for at in [*stated.values()][-2:])
            raise InputError(
                f"{one!r} and {other!r} were read to different depths; give each depth a recall "
                "of its own, and every metric its depth",
                grid.origin,
                grid.header_line,
            )
        yield Part(sheet, depth, metrics[witness] if depth else "")


def _by_measure(grid: Grid, names: Names, measure: int, value: int, depth: str) -> Iterator[Part]:
    """A long table: each measure of ours becomes a column, and other measures are left out."""
    measures, values = grid.columns[measure].cells, grid.columns[value].cells
    ours = {name: metric for name in measures.categories if (metric := metric_in(name))}
    if not {*ours.values()} & {*HEADLINE_METRICS}:
        raise InputError(
            f"none of the measures {', '.join(measures.categories)[:300]!r} is a recall, such as "
            "R@10; compute one, or rename it",
            grid.origin,
            grid.header_line,
        )
    keys = pd.DataFrame({at: grid.columns[at].cells.codes for at, *_ in names.values()})
    key = keys.groupby([*keys]).ngroup().to_numpy()
    depths = {name: depth_in(name) or depth for name in ours}
    for one in dict.fromkeys(depths.values()):
        here = sorted(
            (name for name in ours if depths[name] == one),
            key=lambda name: SCORE_METRICS.index(ours[name]),
        )
        columns = [Column(here[0], values)]
        for name in here[1:]:
            row = np.full(len(key), -1)
            row[key[measures == name]] = values.codes[measures == name]
            columns.append(Column(name, text_column(row[key], [*values.categories, ""])))
        keep = (measures == here[0]) & _is_given(columns[0])
        if ours[here[0]] in HEADLINE_METRICS and keep.any():
            part = replace(grid, columns=[*grid.columns, *columns]).rows(keep)
            metrics = {at: ours[name] for at, name in enumerate(here, len(grid.columns))}
            yield from _by_depth(part, names, metrics, dict.fromkeys(metrics, one))
