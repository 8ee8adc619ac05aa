"""Writing a workbook of yes-or-no questions, and reading the answers back."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from ...errors import InputError
from ...io import read_table
from ...io.atomic import atomic_path
from .record import FORMAT_VERSION, check_version

ABOUT = "About"
ANSWER, COMMENT = "Answer", "Comment"
ITEM, UNIT, DEPENDS_ON = "Item", "Unit", "Depends on"

# Item id, unit id, and the id of the unit depended on, which is empty unless an edge is meant.
Place = tuple[str, str, str]
Rows = Sequence[Mapping[str, str]]

_ABOUT_PART = "xl/worksheets/sheet1.xml"
_MOST_ROWS = 2**20
_ANSWERS = {
    "": None,
    **dict.fromkeys(("yes", "y", "x", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
_WIDTHS = {
    "Instructions": 90,
    "Format version": 16,
    "Review": 20,
    "Stage": 14,
    "Reviewer": 20,
    "Edit": 32,
    "Document": 18,
    "Statement": 56,
    "Statement depended on": 48,
    "Comments": 30,
    COMMENT: 30,
}


class Identity(NamedTuple):
    """Which workbook of which review a file is; it stands in the file's first sheet."""

    review: str
    stage: str
    reviewer: str


class Reply(NamedTuple):
    """A returned row. ``answer`` is None where the cell was left empty."""

    answer: bool | None
    comment: str
    line: int


def write_workbooks(
    copies: Mapping[Path, Identity],
    instructions: Sequence[str],
    questions: Mapping[str, Rows],
    for_reading: Mapping[str, Rows] | None = None,
) -> None:
    """Write the same sheets of text under each identity: all the files, or none.

    The sheets of ``questions`` end in empty answer and comment columns.
    """
    from xlsxwriter.exceptions import XlsxWriterException

    (first, identity), *others = copies.items()
    if any(len(rows) >= _MOST_ROWS for rows in questions.values()):
        raise InputError(f"a sheet holds {_MOST_ROWS:,} rows; review a sample, with --items", first)
    try:
        with ExitStack() as stack:
            whole = _workbook(identity, instructions, questions, for_reading or {})
            stack.enter_context(atomic_path(first)).write_bytes(whole.getvalue())
            # Cells are slow to write, so a copy gets only a first sheet of its own.
            for path, identity in others:
                about = ZipFile(_workbook(identity, instructions, {}, {}))
                scratch = stack.enter_context(atomic_path(path))
                with ZipFile(whole) as source, ZipFile(scratch, "w") as copy:
                    for part in source.infolist():
                        origin = about if part.filename == _ABOUT_PART else source
                        copy.writestr(part, origin.read(part.filename))
    except (OSError, XlsxWriterException) as error:
        raise InputError(f"cannot be written ({error}); mend that and try again", first) from None


def _workbook(
    identity: Identity,
    instructions: Sequence[str],
    questions: Mapping[str, Rows],
    for_reading: Mapping[str, Rows],
) -> BytesIO:
    from xlsxwriter import Workbook

    content = BytesIO()
    # With constant_memory, each sheet holds its own strings.
    with Workbook(content, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes every time
        fields = {"Instructions": "\n\n".join(instructions), "Format version": str(FORMAT_VERSION)}
        fields |= {name.capitalize(): value for name, value in identity._asdict().items()}
        about = _add_sheet(book, ABOUT, [fields])
        about.set_row(1, 15 * sum(len(paragraph) // 85 + 2 for paragraph in instructions))

        for name, rows in questions.items():
            sheet = _add_sheet(book, name, rows, (ANSWER, COMMENT))
            answers = len(rows[0])
            choices = {"validate": "list", "source": ["yes", "no"]}
            sheet.data_validation(1, answers, len(rows), answers, choices)
            sheet.autofilter(0, 0, len(rows), answers + 1)
        for name, rows in for_reading.items():
            _add_sheet(book, name, rows)
    return content


def _add_sheet(book: Any, name: str, rows: Rows, empty_columns: Sequence[str] = ()) -> Any:
    def style(**look: Any) -> Any:
        return book.add_format({"num_format": "@", "text_wrap": True, "valign": "top", **look})

    heading = style(bold=True, bg_color="#DDE5EE")
    to_fill = style(bg_color="#FFF8D6", border=1, border_color="#D0D0D0")
    shades = [style(), style(bg_color="#F0F0F0")]

    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    for column, title in enumerate([*rows[0], *empty_columns]):
        look = to_fill if title in empty_columns else None
        sheet.set_column(column, column, _WIDTHS.get(title, 12), look)
        sheet.write_string(0, column, title, heading)
    shade_of_item: dict[str | None, Any] = {}
    for line, row in enumerate(rows, 1):
        shade = shade_of_item.setdefault(row.get(ITEM), shades[len(shade_of_item) % 2])
        for column, text in enumerate(row.values()):
            # Unlike write(), these never take text for a formula or a link.
            (sheet.write_string if text else sheet.write_blank)(line, column, text, shade)
    return sheet


def check_identity(path: Path, expected: Identity) -> None:
    """Refuse a missing workbook, or one that belongs to another review, stage or reviewer."""
    if not path.is_file():
        raise InputError("not found; put the returned workbook here, under this name", path)
    about = read_table(path, ["format_version", *Identity._fields], sheet=ABOUT)
    check_version(about.numbers("format_version")[0], path)
    for field, wanted in expected._asdict().items():
        if (found := about.text(field)[0]) != wanted:
            raise InputError(
                f"belongs to {field} {found!r}, not {wanted!r}; put the right workbook here", path
            )


def read_replies(path: Path, name: str, asked: Iterable[Place]) -> dict[Place, Reply]:
    """The reply to each question of a sheet, whose rows may be in any order."""
    # The reader strips the space around a cell.
    places = {tuple(part.strip() for part in place): place for place in asked}
    if not places:
        return {}
    sheet = read_table(path, ["item", "unit", "answer"], ["depends_on", "comment"], sheet=name)
    targets, comments = (
        sheet.text(column) if column in sheet else [""] * len(sheet.cells)
        for column in ("depends_on", "comment")
    )
    answers = sheet.convert("answer", lambda cell: _ANSWERS.get(cell.lower(), "unknown"))
    sheet.refuse(answers == "unknown", "answer", f"write yes or no in sheet {name}")

    replies: dict[Place, Reply] = {}
    rows = zip(sheet.ids("item"), sheet.ids("unit"), targets, strict=True)
    for row, answer, comment, line in zip(rows, answers, comments, sheet.cells.index, strict=True):
        if row not in places or places[row] in replies:
            fault = "twice" if row in places else "although it is not asked for"
            raise InputError(f"sheet {name} has {described(row)} {fault}; remove it", path, line)
        replies[places[row]] = Reply(answer, comment, line)
    for place in places.values():
        if place not in replies:
            raise InputError(
                f"sheet {name} lacks {described(place)}; restore the row, or move the workbook "
                "away and export it again",
                path,
            )
    return replies


def require_answers(path: Path, name: str, replies: Mapping[Place, Reply]) -> None:
    """Refuse an empty answer among these."""
    if empty := sorted((reply.line, at) for at, reply in replies.items() if reply.answer is None):
        line, place = empty[0]
        raise InputError(
            f"sheet {name} has no answer on {described(place)}; write yes or no "
            f"(rows still to answer: {len(empty):,})",
            path,
            line,
        )


def described(place: Place) -> str:
    item_id, unit_id, depends_on = place
    subject = f"the edge from {depends_on!r} to" if depends_on else "unit"
    return f"{subject} {unit_id!r} of item {item_id!r}"
