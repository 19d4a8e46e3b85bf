PYTHON ?= python3
SEEDS ?= 0-149
BIN := .venv/bin
# The judge's numba has no build for Python 3.14 and later, which take the newest instead.
PINS = $(shell $(PYTHON) -c "import sys; print('-c constraints.txt' * (sys.version_info < (3, 14)))")

# A worker that has finished its share of the tests takes over half of another's.
PYTEST := $(BIN)/pytest -n auto --dist worksteal

.PHONY: run test quick release lint

run: .venv/run-ready
	$(BIN)/python runner.py --seeds $(SEEDS)

test: lint
	$(PYTEST)

quick: .venv/test-ready
	$(PYTEST) -m "not slow and not release"

release: test
	$(BIN)/mypy --platform win32 harness
	$(BIN)/mypy --platform darwin harness
	$(PYTEST) -m release

lint: .venv/test-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(PINS) -e .
	touch $@

.venv/test-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(PINS) -e ".[dev]"
	touch $@ .venv/run-ready
