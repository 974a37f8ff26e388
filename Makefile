PYTHON ?= python3
NEWEST_PYTHON ?= python3.15
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test test-newest lint bench wheel-check

demo: $(READY)
	$(BIN)/triggerlab reproduce

test: $(VENV)/.ready-dev
	$(BIN)/pytest -q -n auto

NEWEST_TESTS := tests/population/test_model.py tests/population/test_run.py tests/population/corpus \
	tests/population/generations tests/population/engines/test_reach.py \
	tests/population/engines/test_programs.py tests/scenarios/app

test-newest:
	test -x $(VENV)-newest/bin/pip || $(NEWEST_PYTHON) -m venv $(VENV)-newest
	$(VENV)-newest/bin/pip install -q --upgrade -e ".[app,corpus,dev]"
	$(VENV)-newest/bin/pytest -q -n auto $(NEWEST_TESTS)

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
