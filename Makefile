PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FOLDERS := cli core dashboard exchange models pages records research synthetic
BENCHMARKS ?= speed commands pages bedside area sheets reports outcomes audit evaluation agreement

.PHONY: run test lint bench chromium

run: $(VENV)/.app
	$(BIN)/woundtrack demo

test: $(VENV)/.all chromium
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/.all build/src/woundtrack
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd build/src && "$(abspath $(BIN))/mypy" --config-file ../../pyproject.toml -p woundtrack
	cd build/src && "$(abspath $(BIN))/lint-imports" --config ../../pyproject.toml

bench: $(VENV)/.all chromium
	set -e; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name; done

chromium: $(VENV)/.all
	@command -v chromium || command -v chromium-browser || \
	if [ "$$(id -u)" = 0 ] && command -v apt-get; then apt-get update && apt-get install -y chromium; \
	else $(BIN)/playwright install chromium; fi

# pip comes last, so an environment that failed halfway is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Name Python 3.11 or later, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/.all: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@ $(VENV)/.app

# Static tools cannot follow the folder mapping, so they read the package as it is installed.
build/src/woundtrack: Makefile
	rm -rf $@ && mkdir -p $@ && touch $@/__init__.py
	$(foreach folder,$(FOLDERS),ln -s ../../../$(folder) $@/$(folder);)
