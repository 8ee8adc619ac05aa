"""Writing a workbook of yes-or-no questions, and reading the answers back."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ...errors import InputError
from ...io import read_table
from ...io.atomic import atomic_path
from .record import FORMAT_VERSION, Review, check_version

ABOUT, CONTEXT = "About", "Text"  # the sheets that are for reading only
ANSWER, COMMENT = "Answer", "Comment"
ITEM, UNIT, DEPENDS_ON = "Item", "Unit", "Depends on"

# Item id, unit id, and the id of the unit depended on, which is empty unless an edge is meant.
Place = tuple[str, str, str]
Rows = Sequence[Mapping[str, str]]

_NAMES = {"blind": "1-blind-{}", "check": "2-check-{}", "adjudication": "3-adjudication"}
_ABOUT_PART = "xl/worksheets/sheet1.xml"
_MOST_ROWS = 2**20
_LINE_HEIGHT, _TALLEST_ROW = 15, 409  # points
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


class Reply(NamedTuple):
    """A returned row. ``answer`` is None where the cell was left empty."""

    answer: bool | None
    comment: str
    line: int


class Workbook:
    """One person's file at one stage of a review. Its first sheet holds its ``identity``."""

    def __init__(self, folder: Path, review: Review, stage: str, reviewer: str) -> None:
        self.path = folder / f"{_NAMES[stage].format(reviewer)}.xlsx"
        # The letter keeps a spreadsheet from ever taking the hash for a number.
        code = f"r{review.text_sha256[:16]}"
        self.identity = {"review": code, "stage": stage, "reviewer": reviewer}

    def replies(
        self, name: str, asked: Iterable[Place], required: Iterable[Place] = ()
    ) -> dict[Place, Reply]:
        """The reply to each question of a sheet, of which the required may not be empty."""
        self._check_identity()
        replies = _read_replies(self.path, name, asked)
        if empty := sorted((replies[at].line, at) for at in required if replies[at].answer is None):
            line, place = empty[0]
            cause = f"sheet {name} has no answer on {described(place)}; write yes or no"
            raise InputError(f"{cause} (rows still to answer: {len(empty):,})", self.path, line)
        return replies

    def _check_identity(self) -> None:
        path = self.path
        if not path.is_file():
            raise InputError("not found; put the returned workbook here, under this name", path)
        about = read_table(path, ["format_version", *self.identity], sheet=ABOUT)
        check_version(about.numbers("format_version")[0], path)
        for field, wanted in self.identity.items():
            if (found := about.text(field)[0]) != wanted:
                cause = f"belongs to {field} {found!r}, not {wanted!r}"
                raise InputError(f"{cause}; put the right workbook here", path)


def workbooks(folder: Path, review: Review, stage: str) -> list[Workbook]:
    """Each reviewer's workbook of a stage."""
    return [Workbook(folder, review, stage, reviewer) for reviewer in review.reviewers]


def write_workbooks(
    copies: Sequence[Workbook], instructions: Sequence[str], sheets: Mapping[str, Rows]
) -> None:
    """Write the same sheets of text under each identity: all the files, or none."""
    from xlsxwriter.exceptions import XlsxWriterException

    first = copies[0].path
    if any(len(rows) >= _MOST_ROWS for rows in sheets.values()):
        raise InputError(f"a sheet holds {_MOST_ROWS:,} rows; review a sample, with --items", first)
    try:
        with ExitStack() as stack:
            # Cells are slow to write, so each copy gets only a first sheet of its own.
            shared = ZipFile(_content({ABOUT: [{"Instructions": "-"}], **sheets}))
            for book in copies:
                about = {"Instructions": "\n\n".join(instructions)}
                about["Format version"] = str(FORMAT_VERSION)
                about |= {name.capitalize(): value for name, value in book.identity.items()}
                own = ZipFile(_content({ABOUT: [about]}, inline_text=True))
                with ZipFile(stack.enter_context(atomic_path(book.path)), "w") as copy:
                    for part in shared.infolist():
                        origin = own if part.filename == _ABOUT_PART else shared
                        entry = ZipInfo(part.filename, part.date_time)
                        copy.writestr(entry, origin.read(part.filename), ZIP_DEFLATED, 1)
    except (OSError, XlsxWriterException) as error:
        raise InputError(f"cannot be written ({error}); mend that and try again", first) from None


def _content(sheets: Mapping[str, Rows], inline_text: bool = False) -> BytesIO:
    """A workbook. With ``inline_text``, which is slower, each sheet holds its own strings."""
    import xlsxwriter

    content = BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": inline_text}) as writer:
        writer.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes every time
        for name, rows in sheets.items():
            _add_sheet(writer, name, rows)
    return content


def _add_sheet(book: Any, name: str, rows: Rows) -> None:
    def style(**look: Any) -> Any:
        return book.add_format({"num_format": "@", "text_wrap": True, "valign": "top", **look})

    heading = style(bold=True, bg_color="#DDE5EE")
    to_fill = style(bg_color="#FFF8D6", border=1, border_color="#D0D0D0")
    shades = [style(), style(bg_color="#F0F0F0")]

    sheet = book.add_worksheet(name)
    sheet.set_row(0, 2 * _LINE_HEIGHT)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    shown, to_answer = [*rows[0]], [] if name in (ABOUT, CONTEXT) else [ANSWER, COMMENT]
    widths = [_WIDTHS.get(title, 12) for title in shown + to_answer]
    for column, (title, width) in enumerate(zip(shown + to_answer, widths, strict=True)):
        sheet.set_column(column, column, width, to_fill if title in to_answer else None)
        sheet.write_string(0, column, title, heading)
    if to_answer:
        choices = {"validate": "list", "source": ["yes", "no"]}
        sheet.data_validation(1, len(shown), len(rows), len(shown), choices)
        sheet.autofilter(0, 0, len(rows), len(shown) + 1)
    # LibreOffice does not grow a row to fit its text. Most share one height, which is faster.
    heights = [_height(row.values(), widths) for row in rows]
    usual = sorted(heights)[len(rows) * 9 // 10]
    sheet.set_default_row(usual)
    shade_of_item: dict[str | None, Any] = {}
    for line, (row, height) in enumerate(zip(rows, heights, strict=True), 1):
        shade = shade_of_item.setdefault(row.get(ITEM), shades[len(shade_of_item) % 2])
        if height > usual:
            sheet.set_row(line, height)
        for column, text in enumerate(row.values()):
            # Unlike write(), these never take text for a formula or a link.
            (sheet.write_string if text else sheet.write_blank)(line, column, text, shade)


def _height(texts: Iterable[str], widths: Sequence[int]) -> int:
    """A generous height for a row. Bytes are counted, since letters outside ASCII may be wide."""
    cells = zip(texts, widths, strict=False)
    breaks = max([len(text.encode()) // (width - 4) + text.count("\n") for text, width in cells])
    return min((breaks + 1) * _LINE_HEIGHT + 3, _TALLEST_ROW)


def _read_replies(path: Path, name: str, asked: Iterable[Place]) -> dict[Place, Reply]:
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


def described(place: Place) -> str:
    item_id, unit_id, depends_on = place
    subject = f"the edge from {depends_on!r} to" if depends_on else "unit"
    return f"{subject} {unit_id!r} of item {item_id!r}"
