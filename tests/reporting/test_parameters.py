import json
from pathlib import Path

import numpy as np
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis.reporting.parameters import read_parameters
from ripplekb_analysis.reporting.settings import DEFAULTS, check_settings

CELL = "\n".join(f"{name} = None" for name in DEFAULTS)


def test_values_become_json_types_in_one_spelling():
    settings = check_settings(
        {
            "study": Path("a"),
            "runs": Path("b"),
            "partitions": ("Report", "development", "report"),
            "systems": np.array(["x"]),
            "post_hoc": "false",
            "k": np.int64(5),
        }
    )
    expected = {
        "study": "a",
        "runs": ["b"],
        "partitions": ["development", "report"],
        "systems": ["x"],
        "post_hoc": False,
        "k": 5,
        "budget": None,
    }
    assert expected.items() <= json.loads(json.dumps(settings)).items()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"partition": "report"}, "unknown parameter 'partition'"),
        ({"budget": "two"}, "budget must be a number"),
        ({"budget": 2, "k": 5}, "either budget or k"),
        ({"post_hoc": "maybe"}, "post_hoc must be True or False"),
        ({"method": None}, "unknown method"),
        ({"confidence_level": 95}, "confidence_level"),
        ({"systems": []}, "systems is empty"),
        ({"systems": 4.1}, "with -r"),
        ({"out": None}, "out must be text"),
        ({"columns": "model=system"}, "columns must map"),
        ({"missing": "drop"}, "unknown missing"),
        ({"jobs": 0}, "jobs must be"),
        *(({"name": name}, "cannot name a file") for name in ("a/../b", "..", "", "/a", "a\\b")),
    ],
)
def test_a_bad_parameter_fails_before_the_study_is_read(given, cause):
    with pytest.raises(rk.InputError, match=cause):
        rk.report("no-such-study", **given)


@pytest.mark.parametrize(
    "history",
    [
        [CELL, "# Parameters\ncolour = 'red'\n"],
        [CELL, "# Parameters\nsed = 1\n"],
        [CELL + "\npartition = 'report'"],
        [CELL + "\nK = 10"],
    ],
)
def test_a_mistyped_name_is_found_in_the_cells_that_ran(history):
    with pytest.raises(rk.InputError, match="unknown parameter"):
        read_parameters({"In": history})


def test_own_parameters_later_variables_and_mended_slips_are_allowed():
    history = [
        CELL + "\npartition = 'report'",
        CELL + "\ntarget = 0.9",
        "# Parameters\ntarget = 0.8\nseed = 3\nPAPERMILL_INPUT_PATH = 'a'\n",
        "system = 'bm25'",
        "not python",
        "def (",
    ]
    assert read_parameters({"In": history, "seed": 3, "system": "bm25"}) == {"seed": 3}
