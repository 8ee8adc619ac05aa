"""HTML from templates that escape every value unless told otherwise."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2


def render(template: Path, **values: Any) -> str:
    """Fill a Jinja template, which may include the files beside it."""
    html = _environment(template.parent).get_template(template.name).render(values)
    # A model's reply may hold a lone surrogate, which no encoding can carry.
    return html.encode(errors="backslashreplace").decode()


@cache
def _environment(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
