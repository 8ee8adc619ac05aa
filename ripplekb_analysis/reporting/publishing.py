"""Putting files into a report's folders without losing any that a user saved or changed.

Files move one by one, so the folders themselves, where a shell may stand, stay in place.
"""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from itertools import count
from os.path import lexists
from pathlib import Path

from ..io.atomic import scratch_folder
from .folders import KINDS, PAGE, Folders, choose_folders, sole_writer
from .manifest import (
    MANIFEST,
    Manifest,
    is_as_written,
    make_manifest,
    manifest_bytes,
    same_analysis,
)
from .subject import Subject

Files = Mapping[str, bytes]  # under names such as results/headline.csv
SET_ASIDE = "set-aside"
_PER_OUTPUT = ("sha256", "saved_by")


def publish(files: Files, manifest: Manifest, target: Folders) -> str:
    """Replace the report in ``target``, wholly or not at all. Returns what to tell the user."""
    earlier = target.manifest or manifest
    # What notebooks saved beside the report holds as long as the inputs and settings do.
    staying = earlier["saved_by"].keys() - files.keys() if same_analysis(earlier, manifest) else ()
    carried = {part: {one: earlier[part][one] for one in sorted(staying)} for part in _PER_OUTPUT}
    manifest = _listing(manifest | carried, files)
    return _replace(target, files, manifest, sorted(_outputs(earlier) - _outputs(manifest)))


def open_for_notebook(subject: Subject) -> tuple[Folders, str]:
    """The folders to which a notebook that runs alone may add its files, and what to tell the user.

    Files of different inputs or settings never mix: a finished report is left whole, and
    what earlier notebooks left is set aside.
    """
    manifest = make_manifest(subject)
    with sole_writer(subject.settings.out):
        # papermill may already be saving the running notebook there.
        folders = choose_folders(subject, ignoring=[".ipynb"])
        while earlier := folders.manifest:
            if same_analysis(earlier, manifest):
                return folders, ""
            if not (folders["results"] / PAGE).exists():
                break
            folders = Folders(folders.out, f"{folders.name}-draft")
            folders.check_replaceable()
        return folders, _replace(folders, {}, manifest, sorted(_outputs(earlier or manifest)))


def add(files: Files, folders: Folders, notebook: str, fresh: Manifest) -> str:
    """Save a lone notebook's files. Returns what to tell the user."""
    with sole_writer(folders.out):
        manifest = folders.manifest or fresh
        changed = {name: new for name, new in files.items() if not _holds(folders.file(name), new)}
        if not changed:
            return ""
        manifest = _listing(manifest, changed)
        manifest["saved_by"] = manifest["saved_by"] | dict.fromkeys(changed, notebook)
        return _replace(folders, changed, manifest, (), notebook)


def _outputs(manifest: Manifest) -> set[str]:
    listed = ((kind, name) for kind in KINDS for name in manifest["outputs"][kind])
    return {f"{kind}/{name}" for kind, name in listed if Path(name).name == name}


def _listing(manifest: Manifest, files: Files) -> Manifest:
    """The manifest with these outputs too."""
    hashes = manifest["sha256"] | {
        output: hashlib.sha256(content).hexdigest()
        for output, content in files.items()
        if not output.endswith(".ipynb")
    }
    paths = sorted(map(Path, {*_outputs(manifest), *hashes, *files}))
    outputs = {kind: [path.name for path in paths if path.parts[0] == kind] for kind in KINDS}
    return manifest | {"outputs": outputs, "sha256": dict(sorted(hashes.items()))}


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _replace(
    target: Folders, files: Files, manifest: Manifest, stale: Collection[str], notebook: str = ""
) -> str:
    """Write the files and the manifest, and clear the stale outputs away; on failure, undo it all.

    A file is overwritten only if it is as a report, or this same notebook, wrote it.
    """
    earlier = target.manifest or manifest
    own = f"results/{MANIFEST}"
    wanted = {own: manifest_bytes(manifest), **files}
    new = {name: data for name, data in wanted.items() if not _holds(target.file(name), data)}
    old = [output for output in (*new, *stale) if lexists(target.file(output))]
    kept = [
        output
        for output in old
        if output in stale
        or earlier["saved_by"].get(output, notebook) != notebook
        or not is_as_written(target.file(output), earlier["sha256"].get(output))
    ]
    aside = next(
        Path(SET_ASIDE, str(number))
        for number in count(1)
        if not any(lexists(target[kind] / SET_ASIDE / str(number)) for kind in KINDS)
    )
    with ExitStack() as scratches, ExitStack() as undo:
        scratch = {kind: scratches.enter_context(scratch_folder(target[kind])) for kind in KINDS}
        moves = []
        for output in (*new, *stale):
            path, staging = target.file(output), scratch[output.partition("/")[0]]
            if output in kept:
                moves.append((path, path.parent / aside / path.name))
            elif output in old:
                moves.append((path, staging / f"old-{path.name}"))
            if output in new:
                (staging / path.name).write_bytes(new[output])
                moves.append((staging / path.name, path))
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_move_back, source, destination)
            source.rename(destination)
        undo.pop_all()
    if not kept:
        return ""
    places = dict.fromkeys(str(target.file(output).parent / aside) for output in kept)
    names = ", ".join([target.file(output).name for output in kept[:3]] + ["…"] * (len(kept) > 3))
    return f"Set aside {len(kept)} earlier file(s) ({names}) in {' and '.join(places)}"


def _move_back(source: Path, destination: Path) -> None:
    if not lexists(source):
        destination.rename(source)
