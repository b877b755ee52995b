PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run dev test test-slow test-postgresql test-floors test-newest bench lint lock

# Each takes more arguments in ARGS, as in: make run ARGS=--lan
run: .venv/requirements.installed
	$(BIN)/python manage.py serve $(ARGS)

# The demo, on data of its own. Sign in as gm or player1, with the password "rollkeeper".
dev: export ROLLKEEPER_DATA = $(CURDIR)/.dev-data
dev: export DJANGO_SETTINGS_MODULE = rollkeeper.settings_dev
dev: export DATABASE_URL =
dev: export ROLLKEEPER_PUBLIC_URL =
dev: .venv/requirements-dev.installed
	test -d .dev-data || $(BIN)/python manage.py demo --password rollkeeper
	$(BIN)/watchfiles --ignore-paths .dev-data,tests,docs \
		"$(BIN)/python manage.py serve --no-backups $(ARGS)" .

PYTEST = $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile
# What these look for is the same on any database, so they run on SQLite only.
ANY_DATABASE = tests/browser tests/site/test_twin_campaigns.py tests/site/test_unlisted_secrets.py \
	tests/site/test_presets.py
SLOW = $(ANY_DATABASE) tests/hosting tests/released/test_stored_data.py \
	tests/site/test_odd_values.py tests/site/test_query_counts.py \
	tests/acts/test_as_if_it_had_not_happened.py

test: .venv/requirements-dev.installed
	$(PYTEST) $(addprefix --ignore=,$(SLOW)) $(ARGS)

test-slow: .venv/requirements-dev.installed
	$(PYTEST) $(SLOW) $(ARGS)

# Installs the oldest versions that pyproject.toml allows, and the newest by the one-line start,
# so it needs a package index.
test-floors: .venv/requirements-dev.installed
	$(BIN)/python -m pytest tests/hosting/floors.py $(ARGS)

# The quick suite on the newest Django and libraries. Name the newest Python that you have:
# make test-newest PYTHON=python3.15
test-newest: .venv/requirements-dev.installed
	$(BIN)/uv venv --quiet --clear --python=$(PYTHON) .venv-newest
	echo django > .venv-newest/unpinned.txt
	$(BIN)/uv pip install --quiet --python=.venv-newest --overrides=.venv-newest/unpinned.txt \
		--requirements=pyproject.toml --extra=scale --group=dev
	.venv-newest/$(notdir $(BIN))/python -m django --version
	$(MAKE) test BIN=.venv-newest/$(notdir $(BIN)) --assume-old=.venv/requirements-dev.installed

# pg_virtualenv, from Debian's postgresql-common, runs a command beside a throwaway server.
test-postgresql: .venv/requirements-dev.installed
	DATABASE_URL=postgres:///rollkeeper pg_virtualenv -t $(PYTEST) \
		$(addprefix --ignore=,$(ANY_DATABASE)) $(ARGS)

bench: .venv/requirements-dev.installed
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/djlint templates --lint
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings=tests.settings

COMPILE = $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version=3.11 \
	--no-annotate --custom-compile-command="make lock"

lock: .venv/requirements-dev.installed
	$(COMPILE) --output-file=requirements.txt $(ARGS)
	$(COMPILE) --output-file=requirements-dev.txt --constraint=requirements.txt --extra=scale --group=dev $(ARGS)

.venv/%.installed: %.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.PRECIOUS: .venv/%.installed

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Rollkeeper needs Python 3.11 or newer. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }
