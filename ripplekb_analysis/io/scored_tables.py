"""Scored tables: one or many files of per-item scores, joined into one scores frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..errors import InputError, position
from ..items import one_spelling
from ..options import Scoring, fixed_k
from ..scoring.prefix import cutoffs
from .headers import squeezed
from .progress import with_progress
from .score_columns import own_column, score_columns, whole_if_possible
from .score_layouts import FILE_NAME, KNOWN, read_parts
from .sheet import Sheet

_SETTING = ["system", "parser", "budget", "k"]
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

    frames = [*map(score_columns, parts)]
    scores = pd.concat(frames, ignore_index=True)
    own = dict.fromkeys(name for sheet in sheets for name in sheet.headers if name not in KNOWN)
    for name in own:
        scores[name] = _joined_column(sheets, name)

    scores["partition"] = scores["partition"].map(one_spelling(scores["partition"].unique()))
    marks = ["post_hoc", "scripted"]
    scores[marks] = scores.groupby("system")[marks].transform("any")

    rows = _Rows.of(scores, sheets)
    rows.share_among_files()
    rows.refuse_respelled_ids()
    rows.refuse_respelled_systems()
    rows.refuse_repeated_rows([*own])
    if len(missing := rows.missing()):
        scores = pd.concat([scores, missing], ignore_index=True)
    for name in ("n_affected", "cutoff", "n_found"):
        scores[name] = whole_if_possible(scores[name].to_numpy())
    for name in _TEXT:
        scores[name] = scores[name].astype(pd.Series(["text"]).dtype).where(scores[name].notna())
    return scores


def _joined_column(sheets: Sequence[Sheet], name: str) -> np.ndarray:
    """A user's own column over all files; text in one file makes it text in all."""
    parts = {sheet: own_column(sheet, name) for sheet in sheets if name in sheet}
    blank: float | None = np.nan
    if any(part.dtype == object for part in parts.values()):
        parts = {sheet: sheet.convert(name, lambda cell: cell or None) for sheet in parts}
        blank = None
    return np.concatenate([parts.get(one, np.full(len(one.cells), blank)) for one in sheets])


@dataclass(frozen=True)
class _Rows:
    """The joined rows, with a number for each one's item and setting, and where it came from."""

    scores: pd.DataFrame
    sheets: Sequence[Sheet]
    sheet: np.ndarray
    line: np.ndarray
    item: np.ndarray
    setting: np.ndarray  # a system under one parser and depth

    @classmethod
    def of(cls, scores: pd.DataFrame, sheets: Sequence[Sheet]) -> "_Rows":
        settings = scores[_SETTING[:-1]].assign(k=fixed_k(scores))
        return cls(
            scores,
            sheets,
            np.repeat(np.arange(len(sheets)), [len(sheet.cells) for sheet in sheets]),
            np.concatenate([sheet.cells.index for sheet in sheets]),
            pd.factorize(scores["item_id"])[0],
            settings.groupby(_SETTING, dropna=False, sort=False).ngroup().to_numpy(),
        )

    def _clash(self, row: int, earlier: int, cause: str, advice: str) -> InputError:
        """The error for a row, with the place of the row that it clashes with."""
        path, other = (self.sheets[self.sheet[one]].path for one in (row, earlier))
        place = position(other, self.line[earlier])
        place += f" of {other}" if other != path else ""
        return InputError(f"{cause} on {place}; {advice}", path, int(self.line[row]))

    def share_among_files(self) -> None:
        """Give each item one source, partition and size, also in files without those columns."""
        for name in ("source_id", "partition", "n_affected"):
            has_column = np.array([name in sheet for sheet in self.sheets])[self.sheet]
            self._share(name, np.flatnonzero(has_column & self.scores[name].notna()))

    def _share(self, name: str, given: np.ndarray) -> None:
        column = self.scores[name]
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

    def refuse_respelled_ids(self) -> None:
        """Refuse ``007`` or ``Q1`` in one system's rows, and ``7`` or ``q1`` in another's."""
        first = _first_rows(self.item)
        ids = self.scores["item_id"].iloc[first].reset_index(drop=True)
        numbers = pd.to_numeric(ids.where(ids.str.len() < 16), errors="coerce").astype(float)
        plain = ids.map(_plain).where(numbers.isna(), numbers.map(repr))
        twins = plain[plain.duplicated(keep=False)]
        rows = np.flatnonzero(np.isin(self.item, twins.index))
        value = twins.loc[self.item[rows]].to_numpy()
        spellings = pd.Series(self.item[rows]).groupby([value, self.setting[rows]]).nunique()
        # They are different items if some system has both.
        for same in spellings.groupby(level=0).max().loc[lambda most: most == 1].index:
            one, other = twins.index[twins == same][:2]
            raise self._clash(
                first[other],
                first[one],
                f"item {ids[other]!r} looks like another spelling of {ids[one]!r}",
                "write the id the same way in both",
            )

    def refuse_respelled_systems(self) -> None:
        """Refuse ``BM25`` on some items and ``bm25`` on others: each would lack the other's."""
        system, names = pd.factorize(self.scores["system"])
        first, seen = _first_rows(system), dict[str, int]()
        for code, name in enumerate(names):
            other = seen.setdefault(_plain(name), code)
            if (
                other == code
                or np.isin(self.item[system == code], self.item[system == other]).any()
            ):
                continue
            cause = f"system {name!r} is spelled {names[other]!r}"
            raise self._clash(first[code], first[other], cause, "write it the same way in both")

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


def _plain(name: str) -> str:
    return "".join(normalize("NFKC", name).casefold().split())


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
