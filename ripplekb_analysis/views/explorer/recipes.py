"""Calls to the public interface that can be both run and printed, so the two cannot differ."""

from collections.abc import Mapping
from inspect import signature
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import ripplekb_analysis as rk

from ...errors import InputError
from ...io import EXAMPLES
from ...options import LOADING, for_estimate, for_score
from ...study import Study
from ..render.question import Question

_LINE_LENGTH = 100
_SHOWING = {"findings": r"print(*findings, sep='\n')", "table": "table", "page": "page"}


class Variable(str):
    """An argument that names an earlier result."""

    __repr__ = str.__str__


class Call:
    """A call such as ``rk.score(chosen, budget=3)``."""

    def __init__(self, function: str, *arguments: Any, **keywords: Any) -> None:
        self.function, self.arguments, self.keywords = function, arguments, keywords

    def run(self, **known: Any) -> Any:
        """The result, given the earlier ones."""

        def value(argument: Any) -> Any:
            return known[argument] if isinstance(argument, Variable) else argument

        function = attrgetter(self.function)(SimpleNamespace(rk=rk, **known))
        keywords = {name: value(one) for name, one in self.keywords.items()}
        return function(*map(value, self.arguments), **keywords)

    def assigned_to(self, name: str) -> str:
        """The call as a statement."""
        parts = [*map(repr, self.arguments), *(f"{k}={v!r}" for k, v in self.keywords.items())]
        line = f"{name} = {self.function}({', '.join(parts)})"
        if len(line) <= _LINE_LENGTH:
            return line
        return "\n".join([f"{name} = {self.function}(", *(f"    {part}," for part in parts), ")"])


# Each result's name and the call that makes it, in order. No name is a notebook's parameter.
Recipe = dict[str, Call]
CHOSEN = Variable("chosen")
_in_memory: list[Study] = []


def explored(number: int) -> Study:
    """A study in memory that this kernel has explored; the explorer's Python lines call this."""
    if not 1 <= number <= len(_in_memory):
        raise InputError("run the cell with rk.explore first: this study is only in memory")
    return _in_memory[number - 1]


def loading(study: Study) -> Call:
    """The call that gives the study again."""
    if study.in_memory:
        if study not in _in_memory:
            _in_memory.append(study)
        return Call("rk.views.explored", _in_memory.index(study) + 1)
    given = {
        name: value
        for name, value in study.loaded_with.items()
        if value != (LOADING[name].default if name in LOADING else None)
    }
    example = [name for name, folder in EXAMPLES.items() if folder == study.path]
    return Call("rk.load", *(example or [str(study.path)]), **given)


def answering(
    question: Question, options: Mapping[str, Any], extras: Mapping[str, Any], chance: bool
) -> Recipe:
    """The calls after ``chosen`` that give a question's frame, findings, table and figure.

    Each view is given those of ``extras`` that it takes.
    """
    recipe = {}
    if question.diagnostic in ("estimate", "compare"):
        recipe["scores"] = Call("rk.score", CHOSEN, **for_score(options))
        given = {**question.keywords, **for_estimate(options)}
        recipe["frame"] = Call(f"rk.{question.diagnostic}", Variable("scores"), **given)
    else:
        given = {**question.keywords, **_usable(question.diagnostic, options)}
        recipe["frame"] = Call(f"rk.{question.diagnostic}", CHOSEN, **given)
    offered = {"study": CHOSEN, **extras}
    if chance and question.chance:
        given = {**question.keywords, **_usable(question.chance, for_score(options))}
        recipe["chance"] = Call(f"rk.{question.chance}", CHOSEN, **given)
        offered["chance"] = Variable("chance")
    # The figure comes last, so that no later error can leave it open.
    for result, view, function in (
        ("findings", question.findings, f"findings.{question.name}"),
        ("table", question.table, f"tables.{question.name}"),
        ("ax", question.figure, f"plots.{question.figure_name or question.name}"),
    ):
        if view:
            taken = {n: value for n, value in offered.items() if n in signature(view).parameters}
            recipe[result] = Call(f"rk.{function}", Variable("frame"), **taken)
    return recipe


def _usable(function: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a function takes. One that runs over ``budgets`` takes no single depth."""
    parameters = signature(attrgetter(function)(rk)).parameters
    takes_all = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    depths = ("budget", "k") if "budgets" in parameters else ()
    return {n: v for n, v in options.items() if (takes_all or n in parameters) and n not in depths}


def run(recipe: Recipe, **known: Any) -> dict[str, Any]:
    """Every result of a recipe, by name, after those that are known."""
    for name, call in recipe.items():
        known[name] = call.run(**known)
    return known


def source(recipe: Recipe) -> str:
    """Python that follows the recipe and shows what it made."""
    showing = [line for name, line in _SHOWING.items() if name in recipe]
    steps = [call.assigned_to(name) for name, call in recipe.items()]
    return "\n".join([f"import {rk.__name__} as rk", "", *steps, *showing])
