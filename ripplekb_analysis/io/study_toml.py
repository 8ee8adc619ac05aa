"""``study.toml``: labels, marks and how each run was made."""

import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

from ..errors import InputError, unknown_name
from ..study import SystemInfo
from .lines import NOT_UTF8
from .reference import PUBLISHED_ROWS

FILE_NAME = "study.toml"
MARKS = {"label": str, "post_hoc": bool, "scripted": bool, "published": str}


def read_study_toml(path: Path) -> tuple[str, dict[str, SystemInfo]]:
    """The study's description, and what the file says of each system."""
    try:
        text = path.read_text("utf-8-sig")
        document = tomllib.loads(text)
    except UnicodeError:
        raise InputError(NOT_UTF8, path) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}", path) from None

    def refuse(cause: str, word: str) -> InputError:
        line = text.count("\n", 0, max(text.find(word), 0)) + 1
        return InputError(cause, path, line)

    systems = document.get("systems", {})
    if not isinstance(systems, dict) or not all(isinstance(one, dict) for one in systems.values()):
        raise refuse("write each system as a table: [systems.NAME]", "systems")
    for name, fields in _tables(document):
        if not name.startswith("systems.") and fields.keys() & MARKS.keys():
            raise refuse(f"[{name}] describes a system; write it as [systems.NAME]", f"[{name}")

    info = {}
    for name, fields in _tables(systems):
        for field, value in fields.items():
            meant = get_close_matches(field.lower(), MARKS, n=1, cutoff=0.85)
            if meant and field not in MARKS:
                raise refuse(f"unknown setting {field!r}; write {meant[0]!r}", field)
            if not isinstance(value, MARKS.get(field, object)):
                kind = "true or false, unquoted" if MARKS[field] is bool else "text in quotes"
                raise refuse(f"{field} of system {name!r} must be {kind}", name)
        known = {field: fields[field] for field in MARKS if field in fields}
        if "published" in known:
            known["published"] = row = known["published"].rstrip(" †")
            if row not in PUBLISHED_ROWS:
                raise refuse(str(unknown_name("published row", row, PUBLISHED_ROWS)), f'"{row}')
        details = {field: value for field, value in fields.items() if field not in MARKS}
        if isinstance(details.get("saved"), dict):
            known["saved"] = details.pop("saved")
        info[name] = SystemInfo(**{"label": name, **known}, details=details)
    return str(document.get("description", "")), info


def _tables(document: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Each table under its dotted name, as TOML reads ``[systems.gpt-4.1]`` as nested tables."""
    for name, table in document.items():
        if not isinstance(table, dict):
            continue
        marked = {
            part: inner
            for part, inner in table.items()
            if isinstance(inner, dict) and _is_system(part, inner)
        }
        if own := {field: value for field, value in table.items() if field not in marked}:
            yield prefix + name, own
        yield from _tables(marked, f"{prefix}{name}.")


def _is_system(part: str, inner: Mapping[str, Any]) -> bool:
    return bool(inner.keys() & MARKS.keys()) or part[:1].isdigit()


def with_system(text: str, system: str, info: Mapping[str, Any], *, keep_marks: bool = True) -> str:
    """The file's text with how a run was made replaced, keeping the user's comments."""
    import tomlkit

    document = tomlkit.parse(text)
    systems = document.setdefault("systems", tomlkit.table(is_super_table=True))
    # An unquoted [systems.gpt-4.1] is a table inside a table.
    *outer, name = [system] if system in systems else system.split(".")
    holder = reduce(lambda table, part: table.get(part, {}), outer, systems)
    entry = holder[name] if name in holder else systems.setdefault(system, tomlkit.table())
    for field in entry.keys() - (MARKS.keys() if keep_marks else ()):
        if not (isinstance(entry[field], dict) and _is_system(field, entry[field])):
            del entry[field]
    for field, value in info.items():
        if value is not None and field not in entry:
            entry[field] = value
    return tomlkit.dumps(document)
