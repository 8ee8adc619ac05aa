import sys
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

if not find_spec("inspect_ai"):
    collect_ignore = ["ripplekb_analysis/benchmark/models/inspect_task.py"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
