PYTHON ?= python3
VENV ?= .venv
CORES ?= all
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install
# Only its own test sees it, as it slows every start of Snakemake.
SLURM_PLUGIN := snakemake-executor-plugin-slurm snakemake-executor-plugin-slurm-jobstep

.PHONY: run ui test lint format config benchmark accuracy

## Compare the classifiers in config/config.yaml. Snakemake's flags go in ARGS.
run: $(VENV)/.installed
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

## Browse the runs in MLflow.
ui: $(VENV)/.installed
	$(BIN)/samefold ui

# A file's tests stay in one process, as they share its fixtures.
test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(BIN)/snakemake --lint
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow/Snakefile workflow/rules

## Write the schema again, after a change to the typed config.
config: $(VENV)/.installed
	$(BIN)/samefold schema > config/samefold.schema.json

## Measure the speed. ARGS may name parts. Run nothing beside it.
benchmark: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.speed $(ARGS)

## Measure each effort's accuracy and time.
accuracy: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.accuracy $(ARGS)

$(BIN)/python:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'samefold needs Python 3.11 or newer. Try: make PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(INSTALL) --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --quiet --editable ".[dev]"
	$(INSTALL) --quiet --upgrade --no-deps --target $(VENV)/slurm-plugin $(SLURM_PLUGIN)
	touch $@ $(VENV)/.installed
