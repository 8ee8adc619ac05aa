"""A change of control in the explorer, against drawing the open view's figure alone.

Every side ends with the same PNG. The goal is set against the stricter baseline, which is handed
the finished frame; the other starts from the study, as the explorer must.
"""

from itertools import cycle

import ripplekb_analysis as rk
from ripplekb_analysis.views.explorer import recipes
from ripplekb_analysis.views.explorer.catalogue import VIEWS
from ripplekb_analysis.views.render.picture import take_picture

from .timing import side_by_side

LIMIT = 1.5
SELECTIONS = (("development", "report"), ("development", "selection", "report"))


def time_view(study, explorer, title):
    explorer.controls.partitions.value = SELECTIONS[-1]
    explorer.view.value = title
    figures = []
    for partitions in SELECTIONS:
        recipe = {"chosen": recipes.Call("study.select", partitions=partitions)}
        recipe |= VIEWS[title].recipe({}, {}, "complete", chance=True)
        del recipe["findings"], recipe["table"]
        made = recipes.run(recipe, study=study)
        take_picture(made["ax"].figure)
        figures.append((recipe, made))
    selections, from_study, from_frame = cycle(SELECTIONS), cycle(figures), cycle(figures)

    def change_the_partitions():
        explorer.controls.partitions.value = next(selections)
        return explorer.content.value

    def draw_from_the_study():
        recipe, _ = next(from_study)
        return take_picture(recipes.run(recipe, study=study)["ax"].figure)

    def draw_from_the_frame():
        recipe, made = next(from_frame)
        return take_picture(recipe["ax"].run(made).figure)

    html, *pictures = side_by_side(
        f"Explorer, {title}",
        change_the_partitions,
        {"its figure alone": draw_from_the_frame, "with its computing": draw_from_the_study},
        goal=1 / LIMIT,
    )
    assert all(picture.base64 in html for picture in pictures), "the figures differ"


def main():
    study = rk.load()
    explorer = rk.explore(study)
    for title in explorer.view.options:
        if title in VIEWS:
            time_view(study, explorer, title)


if __name__ == "__main__":
    main()
