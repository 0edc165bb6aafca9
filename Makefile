PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
TOX_ENVS ?= lint,py

.PHONY: demo install test

demo: install
	@$(BIN)/op-parse examples/posts.jsonl | $(BIN)/op-pair | $(BIN)/op-concede | $(BIN)/op-sources \
	  | $(BIN)/op-side | $(BIN)/op-report

install: .venv/installed

test: $(BIN)/tox
	$(BIN)/tox run -e $(TOX_ENVS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(BIN)/tox: | $(BIN)/pip
	$(BIN)/pip install --quiet tox
