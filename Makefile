PYTHON ?= python3
JOBS ?= 2
BIN := .venv/bin

.PHONY: demo test lint bench lock

demo: .venv/installed
	$(BIN)/floodloss demo

test: .venv/installed
	$(BIN)/pytest --numprocesses $(JOBS) --dist loadfile $(TESTS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# About an hour on an idle machine. docs/benchmarks.md says which peers to install.
bench: DATA ?= $(or $(FLOODLOSS_TEST_DATA),$(error Give DATA, the folder of real test data))
bench: DAMAGESCANNER ?= $(error Give DAMAGESCANNER, a Python that has damagescanner 1.0.1)
bench: .venv/installed
	osm2pgsql --version
	$(DAMAGESCANNER) -c 'import damagescanner'
	$(BIN)/python benchmarks/forest.py
	$(BIN)/python benchmarks/forest.py --repeats 10 survey large
	$(BIN)/python benchmarks/stored.py
	$(BIN)/python benchmarks/steps.py
	$(BIN)/python benchmarks/buildings.py $(DATA)/osm/aachen.osm.pbf --copies 1
	$(BIN)/python benchmarks/buildings.py $(DATA)/osm/aachen.osm.pbf
	$(BIN)/python benchmarks/geocoding.py speed
	$(BIN)/python benchmarks/study.py footprints --fraction 0.25
	$(BIN)/python benchmarks/study.py events
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/assessment.py $(DATA) $(DAMAGESCANNER)
	$(BIN)/python benchmarks/server.py

# Needs uv. The pins hold for every supported Python and platform.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"floodloss needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@
