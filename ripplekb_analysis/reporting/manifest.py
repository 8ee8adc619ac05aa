"""``manifest.json``: how a report was made, and which files belong to it."""

import hashlib
import json
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..study import Study
from .subject import Subject

MANIFEST = "manifest.json"
GENERATOR = "ripplekb_analysis"
UNSEALED = {"ripplekb_seal": "0" * 64}
_SEAL = re.compile(rb'(?<="ripplekb_seal": ")[0-9a-f]{64}')
_LIBRARIES = (GENERATOR, "numpy", "pandas", "scipy", "statsmodels", "matplotlib", "papermill")

Manifest = dict[str, Any]


def make_manifest(subject: Subject) -> Manifest:
    """Input hashes, settings and versions. It holds no time and no path outside the study.

    ``sha256`` is for each output's hash as it was written, and ``saved_by`` for the outputs of
    notebooks that ran alone.
    """
    study = subject.study
    inputs = [{"file": _short_name(path, study), "sha256": _sha256(path)} for path in study.files]
    if subject.memory_hash:
        inputs.append({"file": "<in memory>", "sha256": subject.memory_hash})
    return {
        "generator": GENERATOR,
        "identity": subject.identity,
        "study": {
            "name": study.name,
            "kind": study.kind,
            "n_items": len(study.key.items),
            "partitions": study.partitions,
            "systems": study.systems,
        },
        "inputs": inputs,
        "settings": subject.analysis,
        "versions": {"python": platform.python_version()}
        | {library: version(library) for library in _LIBRARIES},
        "outputs": {"results": [], "figures": []},
        "sha256": {},
        "saved_by": {},
    }


def read_manifest(folder: Path) -> Manifest | None:
    """The manifest in a folder, or None if the folder is not one of our reports."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        ours = manifest["generator"] == GENERATOR and manifest["outputs"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return {"sha256": {}, "saved_by": {}} | manifest if ours else None


def same_analysis(one: Manifest, other: Manifest) -> bool:
    """Whether two manifests have the same inputs and settings."""
    return all(one[part] == other[part] for part in ("inputs", "settings"))


def sealed(content: bytes) -> bytes:
    """JSON that holds ``UNSEALED``, with its own hash in that place.

    The manifest can list neither its own hash nor those of executed notebooks, which hold times.
    """
    digest = hashlib.sha256(_SEAL.sub(b"", content)).hexdigest()
    return _SEAL.sub(digest.encode(), content)


def is_as_written(path: Path, recorded: str | None) -> bool:
    """Whether a file has the recorded hash, or else an unbroken seal."""
    if path.is_symlink() or not path.is_file():
        return False
    if recorded:
        return _sha256(path) == recorded
    content = path.read_bytes()
    return bool(_SEAL.search(content)) and sealed(content) == content


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _short_name(path: Path, study: Study) -> str:
    inside = study.path and study.path in path.parents
    return path.relative_to(study.path or "").as_posix() if inside else path.name
