"""An argument of the wrong kind gets a message that says what was expected."""

from inspect import signature

import matplotlib.pyplot as plt
import pytest

import ripplekb_analysis as rk

FURTHER = {"format": "openai", "model": "m", "ranker": print, "item_id": "1", "system": "bm25"}
TAKING_A_STUDY = {
    name: function
    for module in (rk, rk.diagnostics, rk.benchmark, rk.io)
    for name in module.__all__
    if callable(function := getattr(module, name)) and not isinstance(function, type)
    if getattr(signature(function).parameters.get("study"), "annotation", None) is rk.Study
}


@pytest.fixture(scope="module")
def study():
    return rk.load().select(systems=["bm25", "chain"])


@pytest.fixture(scope="module")
def estimates(study):
    return rk.estimate(rk.score(study))


@pytest.mark.parametrize("function", TAKING_A_STUDY.values(), ids=TAKING_A_STUDY)
def test_a_path_or_a_frame_is_no_study(function, estimates, tmp_path):
    needed = [
        name for name, one in signature(function).parameters.items() if one.default is one.empty
    ]
    others = {
        name: FURTHER.get(name, tmp_path)
        for name in needed[1:]
        if name not in ("options", "scoring")
    }
    for wrong in ("example", estimates):
        with pytest.raises(rk.InputError, match="expected a study from load"):
            function(wrong, **others)


def test_slips_with_views(study, estimates):
    table = rk.tables.headline(estimates)
    slips = {
        "expected a study": lambda: rk.tables.headline(estimates, study=estimates),
        "pass the result of diagnostics.recovery": lambda: rk.findings.recovery(estimates),
        "pass the result of diagnostics.copying": lambda: rk.plots.copying(estimates),
        "pass the result of diagnostics.failures": lambda: rk.tables.failures(
            rk.diagnostics.delivery(study)
        ),
        "pass the result of diagnostics.delivery": lambda: rk.tables.delivery(
            rk.diagnostics.failures(study)
        ),
        "one matplotlib Axes": lambda: rk.plots.intervals(estimates, ax=plt.subplots(1, 2)[1]),
        "the axes that a plot returned": lambda: rk.plots.caption_of(plt.figure()),
        "write that text to your file": lambda: table.to_latex("scores.tex"),
        "width, in points": lambda: table.to_latex(width="8cm"),
        "item_view": lambda: rk.benchmark.prompt(study.items[0]),
        "no item with the id": lambda: rk.show_item(study, study.items[0]),
        "already loaded": lambda: rk.explore(study, missing="skip"),
    }
    for message, slip in slips.items():
        with pytest.raises(rk.InputError, match=message):
            slip()
    with pytest.raises(TypeError, match="headline table"):
        rk.tables.headline(estimates, study)


def test_the_explorer_loads_as_load_does(study):
    wide = rk.score(study).pivot(index="item_id", columns="system", values="recall")
    assert rk.explore(wide, wide="recall").study.systems == ["bm25", "chain"]


def test_a_caption_is_escaped_for_latex(estimates):
    caption = rk.plots.caption_of(rk.plots.intervals(estimates))
    assert "95% intervals" in str(caption) and r"95\% intervals" in caption.to_latex()
