PYTHON ?= python3
SEEDS ?= 0-149
BIN := .venv/bin
# The judge's numba has no build for Python 3.14 and later, which take the newest instead.
PINS = $(shell $(PYTHON) -c "import sys; print('-c constraints.txt' * (sys.version_info < (3, 14)))")

# The tests start `ahc` hundreds of times, also where Python is told to keep no bytecode.
COMPILE := $(BIN)/python -m compileall -q evaluator gen harness tools

.PHONY: run test quick lint

run: .venv/run-ready
	$(BIN)/python runner.py --seeds $(SEEDS)

test: lint
	$(COMPILE)
	$(BIN)/pytest -n auto --dist loadfile

quick: .venv/test-ready
	$(COMPILE)
	$(BIN)/pytest -n auto -m "not slow"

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
