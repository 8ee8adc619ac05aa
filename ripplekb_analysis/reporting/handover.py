"""How the driver gives its kernels the parsed study and a place for the draft."""

import os
import pickle
from functools import cache
from pathlib import Path

from ..study import Study
from .folders import Folders

VARIABLE = "RIPPLEKB_DRAFT"  # names the report's private folder
_STUDY = "study.pickle"


def hand_over(study: Study, scratch: Path) -> Folders:
    """Store the study where the kernels look for it, and give the draft's folders."""
    with (scratch / _STUDY).open("wb") as file:
        pickle.dump(study, file, protocol=5)
    return Folders(scratch, "draft")


@cache
def take_over() -> tuple[Study, Folders] | None:
    """The driver's study and the draft's folders, or None in a notebook that runs alone."""
    if VARIABLE not in os.environ:
        return None
    scratch = Path(os.environ[VARIABLE])
    with (scratch / _STUDY).open("rb") as file:
        return pickle.load(file), Folders(scratch, "draft")
