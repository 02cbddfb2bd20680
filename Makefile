PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test faults fuzz benchmarks lint install lock messages

demo: install
	$(BIN)/fuzzyweb demo $(if $(PORT),--port $(PORT))

test: install
	@$(BIN)/python -m tests.chromium
	$(BIN)/pytest $(ARGS)

# Every fault and limit, the slow ones too. DATABASE_URL and REDIS_URL choose the back end.
faults: install
	$(BIN)/pytest -m site tests/site/test_faults.py tests/site/test_limits.py $(ARGS)

# On SQLite, or on the server that DATABASE_URL names. ARGS="--seed 2" tries other cases.
fuzz: install .venv-fuzz/installed
	.venv-fuzz/bin/python -m tests.schema.fuzz $(CURDIR)/$(BIN)/fuzzyweb $(ARGS)

.venv-fuzz/installed: Makefile
	$(PYTHON) -m venv .venv-fuzz
	.venv-fuzz/bin/pip install --quiet schemathesis==4.32.5 hypothesis==6.179.0 'psycopg[binary]'
	touch $@

# DATA is a folder of the public tables that benchmarks/peers.txt names. R must be on PATH.
PEERS := benchmarks/.peers
benchmarks: $(PEERS)/installed
	@test -d "$(DATA)" || { echo "Give the folder of tables: make benchmarks DATA=FOLDER"; exit 1; }
	for race in lambda_max fuzzy_cmeans gower medoids classifiers; do $(PEERS)/bin/python benchmarks/$$race.py || exit; done
	$(PEERS)/bin/python benchmarks/mixed_clustering.py "$(DATA)/adult.csv"
	$(PEERS)/bin/python benchmarks/rough.py "$(DATA)"
	$(PEERS)/bin/python benchmarks/trees_and_itemsets.py "$(DATA)"
	for site in kinds pages load; do $(PEERS)/bin/python -m benchmarks.$$site || exit; done

$(PEERS)/installed: benchmarks/peers.txt requirements.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --constraint requirements.txt --editable . --requirement $<
	$(PEERS)/bin/pip install --quiet --no-deps "fuzzy-c-means>=2" scikit-rough
	touch $@

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	FUZZYWEB_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "fuzzyweb needs Python 3.15 or later: make PYTHON=python3.15")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@echo "Compiling the methods, which takes half a minute"
	@$(BIN)/python -c 'from analysis.methods import warm_up; warm_up()'
	touch $@

lock: install
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.15 \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.txt

# Gathers the expert's sentences into each catalogue, and compiles them. Needs GNU gettext.
messages: install
	$(BIN)/python manage.py makemessages $(if $(NEW),--locale $(NEW),--all) \
		--no-location --no-wrap --no-obsolete --ignore tests --ignore benchmarks --ignore '*ments.txt'
	$(BIN)/python manage.py compilemessages --ignore .venv --ignore benchmarks
