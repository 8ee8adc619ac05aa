"""A report's two folders: choosing them, and taking turns to write there."""

import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import SoftFileLock, Timeout

from ..errors import InputError
from .manifest import Manifest, read_manifest
from .subject import Subject

KINDS = ("results", "figures")
PAGE = "report.html"
_LOCK_SECONDS = 120


@dataclass(frozen=True)
class Folders:
    """``results/<name>`` and ``figures/<name>`` under ``out``."""

    out: Path
    name: str

    def __getitem__(self, output: str) -> Path:
        """The path of a folder, such as ``results``, or of a file, such as ``results/a.csv``."""
        kind, _, file_name = output.partition("/")
        return self.out / kind / self.name / file_name

    @property
    def manifest(self) -> Manifest | None:
        """The manifest of the report that is here now."""
        return read_manifest(self["results"])

    def check_replaceable(self, ignoring: Container[str] = ()) -> None:
        """Refuse folders that hold anything but an earlier report."""
        for folder in (self[kind] for kind in KINDS):
            if not self.manifest and not is_vacant(folder, ignoring):
                raise InputError(
                    "exists and is not an earlier report, so it is left alone; "
                    "move it, or choose another name or out",
                    folder,
                )


def is_vacant(folder: Path, ignoring: Container[str] = ()) -> bool:
    """Whether a folder is absent, or holds only hidden files and those with these suffixes."""
    return not folder.is_file() and all(path.suffix in ignoring for path in folder.glob("[!.]*"))


def choose_folders(subject: Subject, ignoring: Container[str] = ()) -> Folders:
    """The folders for a report. A default name that another report holds gains a suffix."""
    name = subject.settings["name"]
    folders = Folders(subject.out, name or subject.default_name)
    if name is None:
        suffixed = Folders(subject.out, f"{folders.name}-{subject.identity[:6]}")
        earlier = folders.manifest
        if suffixed.manifest or (earlier and earlier["identity"] != subject.identity):
            folders = suffixed
    folders.check_replaceable(ignoring)
    return folders


@contextmanager
def sole_writer(out: Path, create: bool = True) -> Iterator[None]:
    """Keep other reports and notebooks out of ``out``. Without ``create``, only if it is in use."""
    for kind in KINDS:
        folder = out / kind
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError("is not a folder that can be written; choose another out", nearest)
    lock = out / "results" / ".writing"
    if not (create or lock.parent.exists()):
        yield
        return
    try:
        with SoftFileLock(lock, timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise InputError("another report holds this lock; if none runs, delete it", lock) from None
