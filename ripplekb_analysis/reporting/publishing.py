"""Putting files into a report's folders without losing any that a user saved or changed.

Files move one by one, so the folders themselves, where a shell may stand, stay in place.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import ExitStack
from itertools import count
from os.path import lexists
from pathlib import Path

from ..io.atomic import scratch_folder
from .folders import KINDS, PAGE, Folders, choose_folders, sole_writer
from .manifest import MANIFEST, UNSEALED, Manifest, is_as_written, same_analysis, sealed
from .subject import Subject

Files = Mapping[str, bytes]  # under names such as results/headline.csv
SET_ASIDE = "set-aside"


def publish(files: Files, manifest: Manifest, target: Folders) -> str:
    """Replace the report in ``target``, wholly or not at all. Returns what to tell the user."""
    earlier = target.manifest or manifest
    # What notebooks saved beside the report holds as long as the inputs and settings do.
    staying = earlier["saved_by"].keys() - files.keys() if same_analysis(earlier, manifest) else ()
    parts = ("sha256", "saved_by")
    carried = {part: {one: earlier[part][one] for one in sorted(staying)} for part in parts}
    return _replace(target, files, manifest | carried)


def add(files: Files, subject: Subject, fresh: Manifest, notebook: str) -> tuple[Folders, str]:
    """Save the files of a notebook that runs alone. Returns where, and what to tell the user.

    Files of different inputs or settings never mix: a finished report is left whole, even one
    made while the notebook was open, and what earlier notebooks left is set aside.
    """
    with sole_writer(subject.out):
        # papermill may already be saving the running notebook there.
        folders = choose_folders(subject, ignoring=[".ipynb"])
        while (earlier := folders.manifest) and not same_analysis(earlier, fresh):
            if not (folders["results"] / PAGE).exists():
                break
            folders = Folders(folders.out, f"{folders.name}-draft")
            folders.check_replaceable()
        manifest = fresh
        if earlier and same_analysis(earlier, fresh):
            manifest, files = earlier, _changed(files, folders)
            if not files:
                return folders, ""
        saved_by = manifest["saved_by"] | dict.fromkeys(files, notebook)
        return folders, _replace(folders, files, manifest | {"saved_by": saved_by}, notebook)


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


def _changed(files: Files, target: Folders) -> Files:
    return {
        output: content
        for output, content in files.items()
        if not (target[output].is_file() and target[output].read_bytes() == content)
    }


def _replace(target: Folders, files: Files, manifest: Manifest, notebook: str = "") -> str:
    """Write and list the files, and set aside outputs no longer listed; on failure, undo it all.

    A file is overwritten only if it is as a report, or this same notebook, wrote it.
    """
    earlier, manifest = target.manifest or manifest, _listing(manifest, files)
    text = json.dumps(manifest | UNSEALED, indent=2, ensure_ascii=False) + "\n"
    new = _changed({f"results/{MANIFEST}": sealed(text.encode()), **files}, target)
    stale = sorted(_outputs(earlier) - _outputs(manifest))
    old = [output for output in (*new, *stale) if lexists(target[output])]
    kept = [
        output
        for output in old
        if output in stale
        or earlier["saved_by"].get(output, notebook) != notebook
        or not is_as_written(target[output], earlier["sha256"].get(output))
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
            path, staging = target[output], scratch[output.partition("/")[0]]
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
    places = dict.fromkeys(str(target[output].parent / aside) for output in kept)
    names = ", ".join([target[output].name for output in kept[:3]] + ["…"] * (len(kept) > 3))
    return f"Set aside {len(kept)} earlier file(s) ({names}) in {' and '.join(places)}"


def _move_back(source: Path, destination: Path) -> None:
    if not lexists(source):
        destination.rename(source)
