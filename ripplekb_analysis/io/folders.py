"""Where a study's files stand and what their names mean."""

import re
from pathlib import Path

from ..errors import InputError

EXAMPLE = Path(__file__).parent.parent / "data" / "example"
EXAMPLE_HARD = EXAMPLE.with_name("example-hard")
EXAMPLES = {folder.name: folder for folder in (EXAMPLE, EXAMPLE_HARD)}
# Where an adjudicated study keeps its record and the items as they were.
REVIEW_FOLDER = "review"
ORIGINAL_ITEMS = "original-items.jsonl"
_ENDINGS = re.compile(
    r"(?i)(?<=.)(\.(jsonl?|ndjson|out|run|txt|trec|[ct]sv|res|eval|parquet|parq|pq))+$"
)
_CLUTTER = re.compile(
    r"^([.#]|~\$|(README|LICEN[CS]E)(\.|$))|~$"
    r"|^(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|manifest\.json\.out)$",
    re.IGNORECASE,
)


def listed_files(folder: Path) -> list[Path]:
    """A folder's entries, without what editors, operating systems and Bedrock leave there."""
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted(entry for entry in entries if not _CLUTTER.search(entry.name))


def files_in(folder: Path) -> list[Path]:
    """The entries of a folder of runs or replies, which must have some."""
    if not (files := listed_files(folder)):
        raise InputError("the folder is empty", folder)
    return files


def unzipped(path: Path) -> Path:
    """The path without a ``.gz`` ending."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def ending(path: Path) -> str:
    """The ending that tells a file's format, in lower case and without ``.gz``."""
    return unzipped(path).suffix.lower()


def stem(path: Path) -> str:
    """A run file's system name: ``gpt-4.1.jsonl.gz`` gives ``gpt-4.1``."""
    return _ENDINGS.sub("", unzipped(path).name)


def check_name(name: str) -> str:
    """Refuse a name that is not one plain file name, so that it cannot steer a path."""
    if (
        re.search(r"[/\\:\x00-\x1f]", name)
        or not 0 < len(name.strip()) <= 200
        or _CLUTTER.search(name)
    ):
        raise InputError(
            f"{name!r} cannot name a file; use up to 200 characters, with no slash, "
            "colon or leading dot"
        )
    return name
