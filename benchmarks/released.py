"""The slowest work on a large study, against release 0.1.0 as this clone's history holds it."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scaling import fresh, write_facts
from benchmarks.timing import print_ratio, side_by_side
from tests.studies import random_study

ROOT = Path(__file__).parents[1]
RELEASE, N_ITEMS = "1e15186", 15_000
# Timed inside a fresh process, so that neither loading nor a cache of an earlier call counts.
KEY_ERRORS = """
import time, ripplekb_analysis as rk
study, key_errors = rk.load("study"), rk.diagnostics.key_errors
start = time.perf_counter()
key_errors(study)
print(time.perf_counter() - start)
"""


def main():
    with TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "old").mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=scratch / "old", check=True)
        random_study(scratch / "study", N_ITEMS, 30)
        random_study(scratch / "small", N_ITEMS, 3)
        write_facts(scratch / "facts.csv", N_ITEMS)

        def side(source, words):
            def run():
                command = [sys.executable, *(word.format(next(fresh)) for word in words)]
                variables = os.environ | {"PYTHONPATH": str(source)}
                done = subprocess.run(command, cwd=scratch, env=variables, capture_output=True)
                # The audit exits 1 on made-up items, which break the construction rules.
                assert done.returncode == 0 or (b"Verdict" in done.stdout), done.stderr
                return done.stdout

            return run

        ours, old = (float(side(tree, ["-c", KEY_ERRORS])()) for tree in (ROOT, scratch / "old"))
        print_ratio(f"key_errors, {N_ITEMS:,} items", ours, "release 0.1.0", old, goal=2)
        works = {
            "build": f"-m ripplekb_analysis build facts.csv -o {{}} --items {N_ITEMS}".split(),
            "audit": ["-m", "ripplekb_analysis", "audit", "small"],
            "review export": ["-m", "ripplekb_analysis", "review", "export", "small", "{}"],
        }
        for work, words in works.items():
            peer = {"release 0.1.0": side(scratch / "old", words)}
            side_by_side(f"{work}, {N_ITEMS:,} items", side(ROOT, words), peer, goal=2, rounds=1)


if __name__ == "__main__":
    main()
