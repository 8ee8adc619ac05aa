"""Retakes the README's picture: ``python -m tests.explorer.screenshot``."""

from pathlib import Path
from tempfile import TemporaryDirectory

from .lab import choose, explorer_page, serving

PICTURE = Path(__file__).parents[2] / "docs/images/explorer.png"


def main():
    with (
        TemporaryDirectory() as folder,
        serving(Path(folder)) as address,
        explorer_page(address, width=1400, height=2400) as page,
    ):
        choose(page, "View", "Items")
        choose(page, "A", "Personalised PageRank")
        choose(page, "B", "BM25 on the edit")
        choose(page, "Show", "A completes and B does not")
        page.locator(".rk-source", has_text="'first_only', systems=['pagerank', 'bm25']").wait_for()
        page.locator(".rk-busy").wait_for(state="detached")
        page.wait_for_timeout(500)  # for the fade
        box = page.locator(".rk-explorer").bounding_box()
        lowest = max(line.bounding_box()["y"] for line in page.locator(".cutoff").all())
        page.screenshot(path=PICTURE, clip=box | {"height": lowest + 140 - box["y"]})


if __name__ == "__main__":
    main()
