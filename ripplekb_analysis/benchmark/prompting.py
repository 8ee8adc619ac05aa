"""The prompt that asks a language model for a ranking."""

import re
from hashlib import sha256
from os import PathLike
from pathlib import Path

from ..errors import InputError
from ..items import Item
from .view import ItemView, item_view

PromptFile = str | PathLike[str] | None

_SINGLE_BRACES = re.compile(r"(?<!{){ *(standard|listing|description|old|new|documents|units) *}")
_TASK = """\
One number in the documents below is being edited. The documents still show the old number. \
Find every statement that the edit makes out of date. Stated rates, limits and the other base \
figures stay as they are, and every figure derived from the edited number is worked out again.

A statement is affected if its value or its truth changes. That includes the edited statement \
itself, and statements that depend on it, directly or through other statements, in any document. \
A statement is not affected just because it is on the same subject or is another input to a \
changed result.

Each statement stands on a line of its own, after its id in square brackets."""

_ANSWER = """\
Rank all the statements, each once, from the most to the least likely to be affected, so that \
every affected one, the edited statement included, comes before the others. For each, give its id \
without the brackets and its text copied exactly as shown above: do not correct or update it.

Reply with one JSON object in this form and nothing else, without a code fence:
{"ranking": [{"unit_id": "...", "text": "..."}, {"unit_id": "...", "text": "..."}]}"""


def prompt(view: ItemView) -> str:
    """Write the one user message that a model gets for an item.

    It is made from what ``item_view`` gives, so it cannot hold the graph, the edited unit's id or
    the number of affected units.
    """
    if not isinstance(view, ItemView):
        raise InputError(f"expected what item_view(item) gives, not {type(view).__name__}")
    edit = f"Edit: {view.description}"
    if view.old and view.new:
        edit += f"\nOld value: {view.old}\nNew value: {view.new}"
    return "\n\n".join([_TASK, _listing(view), edit, _ANSWER])


def _listing(view: ItemView) -> str:
    lines = []
    for number, document in enumerate(view.documents, 1):
        title = f": {document.title}" if document.title else ""
        lines += ["", f"Document {number}{title}"]
        lines += (f"[{unit.unit_id}] {unit.text}" for unit in document.units)
    return "\n".join(lines[1:])


class Prompter:
    """Gives an item's prompt: the standard one, or a user's Jinja template filled from its view.

    ``recorded`` tells which template that is.
    """

    def __init__(self, file: PromptFile) -> None:
        self.path = None if file is None else Path(file).expanduser()
        self.recorded: dict[str, str] = {}
        if self.path is None:
            return
        from jinja2 import StrictUndefined, TemplateSyntaxError
        from jinja2.sandbox import SandboxedEnvironment

        try:
            text = self.path.read_text("utf-8-sig")
            self._template = SandboxedEnvironment(undefined=StrictUndefined).from_string(text)
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot be read as UTF-8 text: {error}", self.path) from None
        except TemplateSyntaxError as error:
            raise InputError(f"not a Jinja template: {error}", self.path, error.lineno) from None
        if unfilled := _SINGLE_BRACES.search(text):
            cause = f"{unfilled[0]} would be sent as it stands; write {{{unfilled[0]}}}"
            raise InputError(cause, self.path, text.count("\n", 0, unfilled.start()) + 1)
        digest = sha256(text.encode()).hexdigest()
        self.recorded = {"prompt": self.path.name, "prompt_sha256": digest}

    def __call__(self, item: Item) -> str:
        view = item_view(item)
        if self.path is None:
            return prompt(view)
        shown = {"standard": prompt(view), "listing": _listing(view), "units": view.units}
        shown |= {name: getattr(view, name) for name in view.__match_args__}
        try:
            text = self._template.render(shown)
        except Exception as error:  # a template is the user's code
            raise InputError(f"{error}; a template may use {', '.join(shown)}", self.path) from None
        if not all(unit.unit_id in text for unit in view.units):
            raise InputError(
                f"the prompt for item {item.item_id!r} does not show every unit's id; "
                "add {{ listing }}",
                self.path,
            )
        return text
