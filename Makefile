# Each target sets up what it needs in $(VENV).
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV ?= .venv

.PHONY: demo test lint

demo: $(VENV)/.run
	$(VENV)/bin/bsnlp-ner tag examples -

test: $(VENV)/.test
	$(VENV)/bin/python -m pytest

lint: $(VENV)/.lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: $(VENV)/.run
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
