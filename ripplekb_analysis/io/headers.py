"""Finding a table's header row, and the name that each header stands for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, Source

MAX_TITLE_ROWS = 100
# pandas saves its index without a header, and names it on reading it back.
NO_HEADER = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")

Head = tuple[int | None, Sequence[str]]  # a row that may be the header, after its line


def squeezed(header: str) -> str:
    """A header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", header.casefold()) or header


def stem(header: str) -> str:
    """The same without a depth, so that ``Recall@2G`` is a recall."""
    return squeezed(header.partition("@")[0])


@dataclass(frozen=True)
class Wanted:
    """The columns that a caller of ``read_table`` knows, and the headers that may name them."""

    origin: Path | Source
    required: Sequence[str]
    optional: Sequence[str]
    aliases: Mapping[str, str]
    columns: Mapping[str, str]

    def mapped(self, headers: Sequence[str]) -> dict[int, str]:
        """What the user calls each column, by position and in the order given."""
        targets = {str(header).strip(): name for header, name in self.columns.items()}
        return {
            place: name
            for given, name in targets.items()
            for place, header in enumerate(headers)
            if header == given
            or (
                squeezed(header) == squeezed(given)
                and given not in headers
                and header not in targets
            )
        }

    def claims(self, headers: Sequence[str]) -> dict[str, list[int]]:
        """The headers that claim each name: by the user's mapping, the name itself or an alias."""
        spellings = [(stem(name), name) for name in (*self.required, *self.optional)]
        spellings += [(stem(alias), name) for alias, name in self.aliases.items()]
        mapped, stems = self.mapped(headers), [*map(stem, headers)]
        claims: dict[str, list[int]] = {}
        for place, name in mapped.items():
            claims.setdefault(dict(spellings[::-1]).get(stem(name), name), []).append(place)
        for spelling, name in spellings:
            if places := [
                at for at, one in enumerate(stems) if one == spelling and at not in mapped
            ]:
                claims.setdefault(name, places)
        return claims

    def lacking(self, headers: Sequence[str]) -> list[str]:
        """The required columns that a row does not name."""
        claims = self.claims(headers)
        return [name for name in self.required if name not in claims]

    def reads(self, headers: Sequence[str], place: int) -> bool:
        """Whether a column is one that the caller knows."""
        return any(place in places for places in self.claims(headers).values())

    def find(self, rows: Iterable[Head]) -> int:
        """Which of these rows is the header: the first to name all that is required."""
        near_misses = []
        for place, (line, headers) in enumerate(rows):
            if not (lacking := self.lacking(headers)):
                return place
            if any(headers):
                n_known = len(self.claims(headers))
                closeness = (-n_known, len(lacking), not any(headers[1:]), line or 0, -len(headers))
                near_misses.append((closeness, lacking, line, headers))
        if not near_misses:
            cause = f"the table is empty; it needs the columns {', '.join(self.lacking([]))}"
            raise InputError(cause, self.origin, 1 if isinstance(self.origin, Path) else None)
        _, lacking, line, headers = min(near_misses)
        raise InputError(self.complaint(lacking, headers), self.origin, line)

    def complaint(self, lacking: Sequence[str], headers: Sequence[str]) -> str:
        """What to say of the row that comes closest to being the header."""
        unmet = [one for one in self.columns if squeezed(str(one)) not in map(squeezed, headers)]
        return (
            f"no column for {', '.join(lacking)} among {', '.join(headers)[:300]!r}"
            + "".join(f", and no header {one!r} to map" for one in unmet[:1])
            + f"; rename a header, or map it, as in --columns 'HEADER={lacking[0]}'"
        )

    def names(self, headers: Sequence[str]) -> dict[str, list[int]]:
        """The claims, and every other column that has a header under that header."""
        claims = self.claims(headers)
        taken = {place for places in claims.values() for place in places}
        for place, header in enumerate(headers):
            if place not in taken and not NO_HEADER.fullmatch(header):
                displaced = claims.get(header, [place])[0] in taken
                claims.setdefault(f"unused {header}" if displaced else header, []).append(place)
        return dict(sorted(claims.items(), key=lambda claim: claim[1]))
