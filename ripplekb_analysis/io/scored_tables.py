"""Scored tables: one or many files of per-item scores, joined into one scores frame."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..errors import InputError, position
from ..items import partition_names
from ..options import Scoring
from ..scoring.prefix import cutoffs
from ..study import settings_of
from .headers import squeezed
from .progress import with_progress
from .score_columns import own_column, score_columns, whole_if_possible
from .score_layouts import FILE_NAME, KNOWN, read_parts
from .sheet import Sheet

_TEXT = ("system", "item_id", "source_id", "partition", "parser", "status")


def read_scored_tables(
    sources: Sequence[tuple[str | None, Path | pd.DataFrame]],
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    wide: str | None = None,
) -> pd.DataFrame:
    """The rows of these tables in turn, then a ``missing`` row for each item that a system lacks.

    The frame has every column of the scores frame, and then the tables' other columns. A table
    with no system column is one system, with the name given beside it or else its file's.
    """
    tables = [
        read_parts(source, name, columns or {}, encoding, wide)
        for name, source in with_progress(sources, "Reading tables")
    ]
    parts = [part for some, _ in tables for part in some]
    sheets = [part.sheet for part in parts]
    headers = dict.fromkeys(header for _, some in tables for header in some)
    for header in map(str, columns or ()):
        if squeezed(header) not in map(squeezed, headers):
            cause = f"no header {header!r} to map; use one of: {', '.join(headers)}"
            raise InputError(cause, sheets[0].path, sheets[0].header_line)

    scores = pd.concat(map(score_columns, parts), ignore_index=True)
    own = dict.fromkeys(name for sheet in sheets for name in sheet.headers if name not in KNOWN)
    for name in own:
        scores[name] = own_column(sheets, name)

    codes, typed = pd.factorize(scores["partition"])
    scores["partition"] = pd.Index(partition_names(typed)).take(codes)
    marks = ["post_hoc", "scripted"]
    scores[marks] = scores.groupby("system")[marks].transform("any")

    rows = _Rows(scores, sheets)
    for name in ("source_id", "partition", "n_affected"):
        rows.share(name)
    rows.refuse_respelled("item_id", within=rows.setting)
    rows.refuse_respelled("system", within=rows.item)
    rows.refuse_repeated_rows([*own])
    if len(missing := rows.missing()):
        scores = pd.concat([scores, missing], ignore_index=True)
    for name in ("n_affected", "cutoff", "n_found"):
        scores[name] = whole_if_possible(scores[name].to_numpy())
    for name in _TEXT:
        scores[name] = scores[name].astype(pd.Series(["text"]).dtype).where(scores[name].notna())
    return scores


class _Rows:
    """The joined rows, with a number for each one's item and setting, and where it came from."""

    def __init__(self, scores: pd.DataFrame, sheets: Sequence[Sheet]) -> None:
        self.scores, self.sheets = scores, sheets
        self.sheet = np.repeat(np.arange(len(sheets)), [len(sheet.cells) for sheet in sheets])
        self.line = np.concatenate([sheet.cells.index for sheet in sheets])
        self.item = pd.factorize(scores["item_id"])[0]
        self.setting = np.asarray(settings_of(scores))

    def _clash(self, row: int, earlier: int, cause: str, advice: str) -> InputError:
        """The error for a row, with the place of the row that it clashes with."""
        path, other = (self.sheets[self.sheet[one]].path for one in (row, earlier))
        place = position(other, self.line[earlier])
        place += f" of {other}" if other != path else ""
        return InputError(f"{cause} on {place}; {advice}", path, int(self.line[row]))

    def share(self, name: str) -> None:
        """Give each item one value of a column, also in files without that column."""
        column = self.scores[name]
        has_column = np.array([name in sheet for sheet in self.sheets])[self.sheet]
        given = np.flatnonzero(has_column & column.notna())
        witness = _first_rows(self.item)
        witness[self.item[given][::-1]] = given[::-1]
        witness = witness[self.item]
        codes = pd.factorize(column)[0]
        if len(differing := given[codes[given] != codes[witness[given]]]):
            row, earlier = differing[0], witness[differing[0]]
            here, there = (str(value).removesuffix(".0") for value in column.iloc[[row, earlier]])
            raise self._clash(
                row,
                earlier,
                f"item {self.scores['item_id'].iloc[row]!r} has the {name} {here} here and {there}",
                "give it one, or give different items different ids",
            )
        self.scores[name] = column.array.take(witness)

    def refuse_respelled(self, column: str, within: np.ndarray) -> None:
        """Refuse ``007`` and ``7``, or ``BM25`` and ``bm25``, unless some group has both."""
        codes, distinct = pd.factorize(self.scores[column])
        names = pd.Series(distinct)
        numbers = pd.to_numeric(names.where(names.str.len() < 16), errors="coerce").astype(float)
        plain = names.map(lambda name: "".join(normalize("NFKC", name).casefold().split()))
        plain = plain.where(numbers.isna(), numbers.map(repr))
        twins = plain[plain.duplicated(keep=False)]
        rows = np.flatnonzero(np.isin(codes, twins.index))
        groups = [twins.loc[codes[rows]].to_numpy(), within[rows]]
        most_spellings = pd.Series(codes[rows]).groupby(groups).nunique().groupby(level=0).max()
        for same in most_spellings.index[most_spellings == 1]:
            one, other = twins.index[twins == same][:2]
            what = f"{column.removesuffix('_id')} {names[other]!r}"
            cause = f"{what} looks like another spelling of {names[one]!r}"
            first = _first_rows(codes)
            raise self._clash(first[other], first[one], cause, "write it the same way in both")

    def refuse_repeated_rows(self, own: Sequence[str]) -> None:
        """Refuse two rows for one system, item and repeat under the same parser and depth."""
        keys = pd.DataFrame({"a": self.setting, "b": self.item, "c": self.scores["repeat"]})
        if not (repeated := keys.duplicated()).any():
            return
        row = int(repeated.argmax())
        earlier = int((keys == keys.iloc[row]).all(axis=1).argmax())
        system, item = self.scores[["system", "item_id"]].iloc[row]
        cause = f"system {system!r} already has a row for item {item!r}"
        sheet, other = (self.sheets[self.sheet[one]] for one in (row, earlier))
        # A column that tells the rows apart, with the fewest values, is the likeliest cause.
        pair = self.scores.iloc[[earlier, row]]
        differing = [name for name in own if pair[name].nunique() > 1]
        differing.sort(
            key=lambda name: (
                keys.assign(d=self.scores[name]).duplicated().any(),
                self.scores[name].nunique(),
            )
        )
        advice = "remove one, or number them in a column named repeat"
        if sheet.headers["system"] == FILE_NAME and sheet.path != other.path:
            advice = "a table without a system column is named after its file, so rename one"
        elif differing:
            advice = _told_apart(sheet, differing[0], pair[differing[0]].dtype.kind == "i")
        raise self._clash(row, earlier, cause, advice)

    def missing(self) -> pd.DataFrame:
        """A zero row for each item that a system lacks in a partition where it has rows."""
        scores = self.scores
        item_rows, setting_rows = _first_rows(self.item), _first_rows(self.setting)
        partition = pd.factorize(scores["partition"])[0]
        was_run = pd.DataFrame({"setting": self.setting, "partition": partition}).drop_duplicates()
        items = pd.DataFrame({"item": self.item[item_rows], "partition": partition[item_rows]})
        due = was_run.merge(items)
        pair = due["setting"] * len(items) + due["item"]
        due = due[~pair.isin(self.setting * len(items) + self.item)]

        of_item = scores.iloc[item_rows[due["item"]]].reset_index(drop=True)
        of_setting = scores.iloc[setting_rows[due["setting"]]].reset_index(drop=True)
        size, budget = of_item["n_affected"], of_setting["budget"]
        zeros = ["n_found", "recall", "complete", "edited_found", "downstream_recall"]
        zeros += ["numeric_span", "completion_depth"]
        defined = scores[zeros].notna().groupby(self.setting).any().iloc[due["setting"]]
        missing = pd.DataFrame(np.where(defined, 0.0, np.nan), columns=zeros).assign(
            **of_item[["item_id", "source_id", "partition", "n_affected"]],
            **of_setting[["system", "repeat", "parser", "budget", "post_hoc", "scripted"]],
            status="missing",
            cutoff=of_setting["cutoff"].where(budget.isna()),
        )
        for times, rows in size.dropna().groupby(budget):
            missing.loc[rows.index, "cutoff"] = cutoffs(rows, Scoring(times))
        missing["completion_depth"] += np.inf
        missing["downstream_recall"] = missing["downstream_recall"].mask(size == 1)
        return missing


def _told_apart(sheet: Sheet, name: str, may_count: bool) -> str:
    """Advice on two rows that differ in a column of the user's own."""
    header = sheet.headers[name]
    naming = [one for one in sheet.headers["system"].split("\n") if one != FILE_NAME]
    flags = " ".join(f"--columns '{one}=system'" for one in (header, *naming))
    counts = f"; if it numbers repeats, --columns '{header}=repeat'" if may_count else ""
    return (
        f"the rows differ in {header!r}; if that is part of the system's name, give {flags}"
        f"{counts}; or else keep the rows of one {header}"
    )


def _first_rows(codes: np.ndarray) -> np.ndarray:
    """Where each of the codes 0, 1, 2… first occurs."""
    return np.unique(codes, return_index=True)[1]
