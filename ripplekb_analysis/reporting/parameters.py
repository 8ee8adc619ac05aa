"""Reading a running notebook's parameters. papermill itself only warns of a mistyped name."""

import ast
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from ..errors import unknown_name
from .settings import DEFAULTS

_INJECTED_HEADING = "# Parameters\n"
_PAPERMILLS_OWN = {"PAPERMILL_INPUT_PATH", "PAPERMILL_OUTPUT_PATH"}


def read_parameters(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters in a notebook's ``globals()``, whose ``In`` holds the cells run."""
    declared: set[str] = set()
    injected: set[str] = set()
    for source in namespace.get("In", ()):
        names = _assigned_names(source)
        if source.startswith(_INJECTED_HEADING) and declared:
            injected = names
        elif len(names & {*DEFAULTS}) > len(DEFAULTS) / 2:
            declared, injected = names, set()

    # A notebook may declare parameters of its own, unless they look like slips for ours.
    own = {name for name in declared if not get_close_matches(name.lower(), DEFAULTS, cutoff=0.8)}
    for name in sorted((declared | injected) - own - {*DEFAULTS} - _PAPERMILLS_OWN):
        raise unknown_name("parameter", name, [*DEFAULTS, *sorted(own)])
    return {name: namespace[name] for name in DEFAULTS if name in namespace}


def _assigned_names(source: str) -> set[str]:
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # a cell that failed stays in the history
        return set()
    return {
        ast.unparse(target)
        for statement in statements
        if isinstance(statement, ast.Assign)
        for target in statement.targets
    }
