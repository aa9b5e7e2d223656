PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
GISTMILL := $(BIN)/gistmill --workspace workspace
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-slow lint

# Each of these starts many processes, so let Python keep the modules that it compiles.
run test test-slow: export PYTHONDONTWRITEBYTECODE =
run: .venv/.installed
	$(GISTMILL) retrain --name sample
	$(GISTMILL) score flows/gistmill_flows/sample/test.jsonl --model sample --out workspace/summaries.jsonl
	@printf '\nThe first summary:\n'
	@$(BIN)/python -c "import json; print(json.loads(open('workspace/summaries.jsonl', 'rb').readline())['summary'])"
	@printf '\n%s\n' 'The sample is model-written, so its scores say nothing of quality. Next:'
	@printf '  %s\n' 'source .venv/bin/activate && cd workspace' 'gistmill ui' \
		'gistmill models sample' 'gistmill retrain YOUR_CORPUS.csv --name mine'

test: .venv/.installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/.installed-dev
	$(PYTEST) -m slow

lint: .venv/.installed-dev
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'gistmill needs Python 3.11: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

# uv installs several times faster than pip. It reads none of pip's settings, so it is told the
# index that pip uses.
.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) uv
	@index=$${PIP_INDEX_URL:-$$($(BIN)/python -m pip config get global.index-url 2>/dev/null)}; \
		if [ -n "$$index" ]; then export UV_DEFAULT_INDEX="$${UV_DEFAULT_INDEX:-$$index}"; fi; \
		$(BIN)/uv pip install --quiet --system-certs --python $(BIN)/python -c constraints.txt -e .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[dev,documents,neural,ray,team]'
	@touch $@ .venv/.installed
