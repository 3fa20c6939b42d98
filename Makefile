PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The tests start many processes, and each would otherwise compile the sources again.
unexport PYTHONDONTWRITEBYTECODE
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo test test-slow test-training model check types explore torture keying bench catalogues screenshots format

demo: $(VENV)/.installed
	$(BIN)/croupier demo $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 3 --dist worksteal -m "not slow" $(ARGS)

test-slow: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m slow $(ARGS)

# With PyTorch there, mypy checks the calls into it too.
test-training: $(VENV)/.installed-training
	$(BIN)/mypy
	$(BIN)/pytest tests/vision/training_in_full.py $(ARGS)

model: $(VENV)/.installed-training
	$(BIN)/python -m training $(ARGS)

check: types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	node_modules/.bin/biome ci --error-on-warnings

types: $(VENV)/.installed-dev node_modules/.installed
	@mkdir -p build
	$(BIN)/croupier asyncapi | node types/generate.mjs > build/messages.d.ts
	node_modules/.bin/tsc

explore: $(VENV)/.installed-dev
	$(BIN)/python -m tests.oracle $(ARGS)

torture: $(VENV)/.installed-dev
	$(BIN)/python -m tests.torture $(ARGS)

keying: $(VENV)/.installed-dev
	$(BIN)/pytest --no-skips --verbose tests/web/keying_in_full.py $(ARGS)

bench: $(VENV)/.installed-dev
	for name in latency rush floor footprint restart simulators sizes alarms office; do \
		$(BIN)/python -m tests.benchmarks.$$name || exit; \
	done

catalogues: $(VENV)/.installed-dev
	$(BIN)/python -m tests.web.catalogues $(ARGS)

screenshots: $(VENV)/.installed-dev
	$(BIN)/python -m tests.web.screenshots $(ARGS)

format: $(VENV)/.installed-dev node_modules/.installed
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	node_modules/.bin/biome check --write

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Croupier needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	@# The pip that comes with Python 3.11 spends half of the install reading the index.
	-$(PIP) 'pip>=25'

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-training: $(VENV)/.installed-dev
	$(PIP) --editable '.[training]'
	@touch $@

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@
