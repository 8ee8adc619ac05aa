"""Writing files so that a reader sees the old content or the new, never a part."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from secrets import token_hex
from shutil import copymode, rmtree


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder with its parent's permissions, which a temporary one lacks on Windows."""
    folder = parent / f".partial-{token_hex(8)}"
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        rmtree(folder, ignore_errors=True)


@contextmanager
def atomic_path(target: str | PathLike[str]) -> Iterator[Path]:
    """Give a scratch path that becomes ``target`` if the block succeeds."""
    target = Path(target)
    with scratch_folder(target.parent) as folder:
        scratch = folder / target.name
        yield scratch
        if target.is_file():
            copymode(target, scratch)
        scratch.replace(target)


def write_text(target: str | PathLike[str], text: str) -> None:
    """Write UTF-8 text atomically, with the same bytes on every platform."""
    with atomic_path(target) as scratch:
        scratch.write_bytes(text.encode())
