"""From a file of records or facts to a study folder."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from ...errors import InputError
from ...io import write_jsonl
from ...io.atomic import write_text
from ...io.folders import listed_files
from ...io.progress import with_progress
from ...options import check_seed, check_whole_number
from ..criteria import EDITIONS
from .assembly import make_item
from .facts import Fact, facts_csv, read_facts
from .musique import is_musique, musique_facts
from .scenarios import scenarios_for
from .sources import balanced, partitioned, usable_facts

DEFAULT_ITEMS = 150
_MAX_ITEMS = 1_000_000


def build(
    source: str | PathLike[str],
    out: str | PathLike[str],
    *,
    edition: str = "recipe",
    items: int | None = None,
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Build a benchmark from MuSiQue records or from a table of facts.

    Each item edits one fact. Its rules are executed before and after the edit, and only then is
    it given opaque ids and shuffled. The same facts, edition and seed give the same bytes.

    Parameters
    ----------
    source : path
        MuSiQue records as JSON Lines, JSON or Parquet, or a table with ``subject``, ``measure``,
        ``value`` and optionally ``unit`` and ``source_id``.
    out : path
        The study folder. It gets ``items.jsonl`` and, from MuSiQue, the facts as ``facts.csv``.
    edition : {"recipe", "hard"}
        "recipe" follows the post: all that the edit reaches changes. "hard" is ours and not the
        post's: memos in which limits, bands and rounding stop most of the change.
    items : int, optional
        How many items to build. Each needs a record and a subject of its own. The default is 150
        or, in the hard edition, as many as the facts allow up to that.
    seed : int
    columns, encoding : optional
        For a table, as in ``load``.
    overwrite : bool
        Replace those files. A study that has runs is never rebuilt, as they would not fit.

    Returns
    -------
    Path
        The study folder, which ``load`` takes.

    Examples
    --------
    >>> import tempfile
    >>> import ripplekb_analysis as rk
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     study = rk.load(rk.benchmark.build(rk.io.EXAMPLE / "facts.csv", folder, items=5))
    >>> [item.partition for item in study.items]
    ['development', 'selection', 'report', 'report', 'report']
    """
    if edition not in EDITIONS:
        raise InputError(f"edition must be {' or '.join(EDITIONS)}, not {edition!r}")
    if items is not None:
        check_whole_number("items", items, 1, _MAX_ITEMS)
    check_seed(seed)
    source, out = Path(source).expanduser(), Path(out).expanduser()
    musique = is_musique(source)
    _check_folder(out, ["items.jsonl", *(["facts.csv"] if musique else [])], overwrite)

    found = musique_facts(source) if musique else read_facts(source, columns, encoding)
    chosen = partitioned(_choose(found, edition, items, seed, source), seed)
    width = max(3, len(str(len(chosen))))
    built = (
        make_item(fact, f"{number:0{width}}", partition, seed, edition)
        for number, (fact, partition) in enumerate(with_progress(chosen, "Building items"), 1)
    )
    write_jsonl(out / "items.jsonl", built)
    if musique:
        write_text(out / "facts.csv", facts_csv(fact for fact, _ in chosen))
    return out


def _choose(
    facts: list[Fact], edition: str, items: int | None, seed: int, source: Path
) -> list[Fact]:
    count, needs = items or DEFAULT_ITEMS, "a fact and a subject of their own"
    if edition == "hard":
        share = EDITIONS[edition]["targets"]["max_measure_share"]
        usable = balanced(usable_facts(filter(scenarios_for, facts), seed), count, share)
        needs += f", a scenario for that measure and size, and no measure above {share:.0%}"
        count = items or len(usable) or count
    else:
        usable = usable_facts(facts, seed)
    if len(usable) < count:
        advice = f"use --items {len(usable)} or a larger source" if usable else "use another source"
        raise InputError(
            f"{len(usable):,} usable record(s), with {needs}, "
            f"but {count:,} item(s) were asked for; {advice}",
            source,
        )
    return usable[:count]


def _check_folder(out: Path, names: list[str], overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError("is a file; name a folder for the study", out)
    if listed_files(out / "runs"):
        raise InputError("has runs, which would not fit new items; build in another folder", out)
    if (zipped := out / "items.jsonl.gz").exists():
        raise InputError("already holds items; remove it, or build in another folder", zipped)
    for name in names:
        if (out / name).exists() and not overwrite:
            raise InputError("already exists; use --overwrite, or another folder", out / name)
