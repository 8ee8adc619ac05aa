"""What a report is about: a study, the settings, and the name that tells it from any other."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from .. import io
from ..errors import NO_RUNS, InputError
from ..io.folders import EXAMPLES, stem
from ..io.studies import loaded
from ..options import DEFAULT_BUDGET, LOADING, SCORING, Scoring, fixed_k
from ..scoring import score
from ..study import Study
from .settings import DEFAULTS, check_settings

_LONGEST_PART = 40
_NO_PATHS = {"study": None, "runs": None}
# How a changed setting shows in the default name.
_NAME_PARTS = {
    "budget": "budget{:g}",
    "k": "k{}",
    "parser": "{}",
    "method": "{}",
    "confidence_level": "level{:g}",
    "n_resamples": "resamples{}",
    "seed": "seed{}",
    "missing": "missing-{}",
    "min_relevance": "relevance{:g}",
}
# Part of a report's identity only when they are set, so that 0.1.0's reports keep theirs.
_SINCE_0_2 = ("wide", "missing", "min_relevance")


@dataclass(frozen=True)
class Subject:
    """A study as it was loaded, its settings, and the user's folder of notebooks, if any."""

    loaded: Study
    settings: dict[str, Any]
    notebooks: str | os.PathLike[str] | None = None

    @classmethod
    def load(cls, parameters: Mapping[str, Any]) -> "Subject":
        """Check the parameters, then load their study, unless it is loaded already."""
        study, runs = parameters.get("study"), parameters.get("runs")
        as_paths = not (_is_data(study) or _is_data(runs))
        settings = check_settings(parameters if as_paths else {**parameters, **_NO_PATHS})
        loading = {name: settings[name] for name in LOADING}
        if as_paths:
            return cls(io.load(settings["study"], settings["runs"], **loading), settings)
        study = loaded(study, runs, **loading)
        files = study.loaded_with.get("runs")
        # If an executed notebook is run again, it must not take another study for this one.
        path = "<in memory>" if study.in_memory else study.path
        origin = {"study": path, "runs": [*files.values()] if isinstance(files, dict) else files}
        return cls(study, check_settings({**parameters, **study.loaded_with, **origin}))

    @cached_property
    def study(self) -> Study:
        """The chosen partitions and systems."""
        chosen = {name: self.settings[name] for name in ("partitions", "systems", "post_hoc")}
        study = self.loaded.select(**chosen)
        if not study.systems:
            raise InputError(NO_RUNS, study.path)
        return study

    @cached_property
    def scoring(self) -> Scoring:
        """The parser and the depth. A scored table may lack these, or settle the depth itself."""
        given = {name: self.settings[name] for name in SCORING}
        if self.study.table is not None:
            first = score(self.study, **given).head(1)
            k = fixed_k(first).item()
            given |= {"budget": first["budget"].item()} if pd.isna(k) else {"k": int(k)}
        return Scoring(**given)

    @cached_property
    def analysis(self) -> dict[str, Any]:
        """The settings that decide the results, without those that say where files are."""
        values = self.settings | vars(self.scoring)
        # A study may have been narrowed before it came here.
        whole = self.loaded.whole
        if len(self.study.partitions) < len(whole.partitions):
            values["partitions"] = sorted(self.study.partitions)
        if values["systems"] or self.loaded.systems != whole.systems:
            values["systems"] = self.study.systems
        unset = [name for name in _SINCE_0_2 if values[name] == DEFAULTS[name]]
        left_out = ("study", "runs", "out", "name", *unset)
        return {name: value for name, value in values.items() if name not in left_out}

    @property
    def default_name(self) -> str:
        """The study's name followed by each changed setting, such as ``example-report-k10``."""
        analysis, default = self.analysis, DEFAULTS | {"budget": DEFAULT_BUDGET}
        runs = [stem(Path(run)) for run in self.settings["runs"] or ()]
        lists = (runs, analysis["partitions"], analysis["systems"])
        parts = [self.study.name, *("+".join(names) for names in lists if names)]
        parts += [] if analysis["post_hoc"] else ["no-post-hoc"]
        parts += [
            pattern.format(analysis[name])
            for name, pattern in _NAME_PARTS.items()
            if analysis.get(name) not in (None, default[name])
        ]
        return _slug("-".join(_slug(part, _LONGEST_PART) for part in parts), 3 * _LONGEST_PART)

    @cached_property
    def memory_hash(self) -> str | None:
        """The SHA-256 of the scores of a study that has no file for some part."""
        if not self.study.in_memory:
            return None
        rows = pd.util.hash_pandas_object(score(self.study, **vars(self.scoring)), index=False)
        return hashlib.sha256(rows.to_numpy().tobytes()).hexdigest()

    @cached_property
    def out(self) -> Path:
        """Where ``results/`` and ``figures/`` go, even if the working folder changes later."""
        return Path(self.settings["out"]).resolve()

    @cached_property
    def identity(self) -> str:
        """Equal for two reports if the later should replace the earlier.

        It follows where the study is and not what it holds, so that adding a run renews a report.
        A study in memory is nowhere, and is known by its scores.
        """
        paths = (self.study.path, *(self.settings["runs"] or ()), self.notebooks)
        places = [self._place(path) for path in paths if path]
        return short_hash([places, self.memory_hash or [], self.analysis])

    def _place(self, path: str | os.PathLike[str]) -> str:
        path = Path(path).expanduser().resolve()
        for name, shipped in EXAMPLES.items():
            if path == shipped.resolve():
                return f"<{name}>"
        same_drive = path.drive == self.out.drive
        return Path(os.path.relpath(path, self.out) if same_drive else path).as_posix()


def short_hash(value: Any) -> str:
    """Twelve hex digits that stand for any JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _is_data(value: Any) -> bool:
    """Whether a study or its runs are given as objects, and not as paths."""
    entries = value if isinstance(value, list | tuple) else [value]
    return any(isinstance(entry, Study | pd.DataFrame | Mapping) for entry in entries)


def _slug(text: str, longest: int) -> str:
    slug = re.sub(r"[^\w.+-]+", "_", text).strip(".+-") or "study"
    return slug if len(slug.encode()) <= longest else f"{slug[: longest // 4]}_{short_hash(text)}"
