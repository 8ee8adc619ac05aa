# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
IS_RECENT := import sys; sys.exit(sys.version_info < (3, 11))

.PHONY: report explore docs test lint bench simulate wheel-check

report: .venv/.base
	$(BIN)/ripplekb report $(if $(STUDY),"$(STUDY)") $(OPTIONS)

explore: .venv/.base
	$(BIN)/ripplekb explore $(if $(STUDY),"$(STUDY)")

docs: .venv/.base
	$(BIN)/python docs/write_api.py

test: .venv/.dev
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks

simulate: .venv/.base
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.calibration

wheel-check:
	PYTHON=$(PYTHON) bash .ci/check-wheel

# A .venv that cannot run the package, as a failed attempt leaves, is made again.
.venv/.made:
	@$(BIN)/python -c 'import pip; $(IS_RECENT)' 2>/dev/null || { \
		$(PYTHON) -c '$(IS_RECENT)' || { \
			echo "This needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1)." \
				"Name another: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }; \
		$(PYTHON) -m venv --clear .venv; }
	@touch $@

.venv/.base: pyproject.toml .venv/.made
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml .venv/.made
	$(BIN)/python -m pip install --quiet --editable ".[dev,models,inspect,$*]"
	touch $@ .venv/.base
