PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test lint bench wheel-check

demo: $(READY)
	$(BIN)/triggerlab reproduce

test: $(VENV)/.ready-dev
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.ready-dev
	$(BIN)/python -m benchmarks

wheel-check: $(VENV)/.ready-dev
	$(BIN)/python .ci/check_install.py

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

$(VENV)/.ready-dev: $(READY)
	$(BIN)/pip install -q -c constraints.txt -e ".[app,corpus,dask,dev]"
	touch $@
