"""The parameters that every notebook takes, checked and made plain."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError, unknown_name
from ..io.folders import check_name
from ..items import partition_name
from ..options import OPTIONS, check_options

DEFAULTS: dict[str, Any] = {
    "study": None,
    "runs": None,
    "partitions": None,
    "systems": None,
    "post_hoc": True,
    **{name: option.default for name, option in OPTIONS.items()},
    "out": ".",
    "name": None,
}


def check_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter in one spelling, as JSON types: all that papermill passes intact."""
    for unknown in sorted(given.keys() - DEFAULTS.keys()):
        raise unknown_name("parameter", unknown, DEFAULTS)
    values = DEFAULTS | dict(given)
    values |= check_options({name: values[name] for name in OPTIONS}, OPTIONS)
    study, name = values["study"], values["name"]
    partitions, systems = (_texts(one, values[one]) for one in ("partitions", "systems"))
    return values | {
        "study": None if study is None else _text("study", study),
        "runs": _texts("runs", values["runs"]),
        "partitions": partitions and sorted({*map(partition_name, partitions)}),
        "systems": systems and sorted({*systems}),
        "post_hoc": _truth("post_hoc", values["post_hoc"]),
        "columns": values["columns"] or None,
        "out": str(Path(_text("out", values["out"])).expanduser()),
        "name": None if name is None else check_name(_text("name", name)),
    }


def _text(name: str, value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    # papermill's -p reads 007 as 7, so a number cannot be turned back into what was typed.
    hint = "; quote it, or give it to papermill with -r" if isinstance(value, int | float) else ""
    raise InputError(f"{name} must be text, not {value!r}{hint}")


def _texts(name: str, value: Any) -> list[str] | None:
    if value is None:
        return None
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    texts = [_text(name, entry) for entry in (value if several else [value])]
    if not texts:
        raise InputError(f"{name} is empty; name at least one, or give None for all")
    return texts


def _truth(name: str, value: Any) -> bool:
    # papermill passes `-p post_hoc false` as a string, which Python would take as true.
    spelling = str(value).lower()
    if spelling not in ("true", "false"):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return spelling == "true"
