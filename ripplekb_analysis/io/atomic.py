"""Writing files so that a reader sees the old content or the new, never a part."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from secrets import token_hex
from shutil import copymode, rmtree


@contextmanager
def atomic_path(target: str | PathLike[str]) -> Iterator[Path]:
    """Give a scratch path that becomes ``target`` if the block succeeds."""
    target = Path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Not a temporary folder, whose owner-only permissions Windows passes on to its files.
    folder = target.with_name(f".partial-{token_hex(8)}")
    folder.mkdir()
    try:
        yield folder / target.name
        if target.is_file():
            copymode(target, folder / target.name)
        (folder / target.name).replace(target)
    finally:
        rmtree(folder, ignore_errors=True)


def write_text(target: str | PathLike[str], text: str) -> None:
    """Write UTF-8 text atomically, with the same bytes on every platform."""
    with atomic_path(target) as scratch:
        scratch.write_bytes(text.encode())
