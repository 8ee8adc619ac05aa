"""The explorer's waits: a change of control, and returning to a view.

A change is timed against drawing the open view's figure alone, from a finished frame. Both end
with the same PNG. Returning is timed against that view's first drawing.
"""

from itertools import cycle

import ripplekb_analysis as rk
from ripplekb_analysis.views.explorer import recipes
from ripplekb_analysis.views.questions import QUESTIONS
from ripplekb_analysis.views.render.picture import take_picture

from .timing import side_by_side

CHANGE_LIMIT, RETURN_GOAL = 1.5, 5
SELECTIONS = (("development", "report"), ("development", "selection", "report"))


def time_view(study, explorer, record):
    explorer.controls.partitions.value = SELECTIONS[-1]
    explorer.view.value = record.title
    recipe = recipes.answering(record, {}, {}, chance=True)
    results = []
    for partitions in SELECTIONS:
        results.append(recipes.run(recipe, chosen=study.select(partitions=partitions)))
        if record.figure:
            take_picture(results[-1]["ax"].figure)
    selections, frames = cycle(SELECTIONS), cycle(results)

    def return_to_it():
        explorer.controls.partitions.value = next(selections)
        return explorer.content.value

    def draw_it_first():
        explorer._drawn.pop(sources[explorer.controls.partitions.value == SELECTIONS[0]])
        return return_to_it()

    def draw_from_the_frame():
        return take_picture(recipe["ax"].run(**next(frames)).figure)

    sources = [return_to_it() and explorer.source for _ in SELECTIONS]
    if record.figure:
        html, picture = side_by_side(
            f"Explorer, {record.title}",
            draw_it_first,
            {"its figure alone": draw_from_the_frame},
            goal=1 / CHANGE_LIMIT,
        )
        assert picture.base64 in html, "the figures differ"
    work = f"Explorer, returning to {record.title}"
    side_by_side(work, return_to_it, {"its first drawing": draw_it_first}, goal=RETURN_GOAL)


def main():
    study = rk.load()
    explorer = rk.explore(study)
    for record in QUESTIONS:
        if record.explorable and record.suits(study):
            time_view(study, explorer, record)


if __name__ == "__main__":
    main()
