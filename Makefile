# This Python, 3.8 or later, only runs uv, which finds or installs the one in .python-version.
PYTHON ?= python3
VERSION := $(shell cat .python-version)
TOOLS := .venv-uv
CORE := .venv
ALL := .venv-all
# The extra `neural` alone, on newer releases of torch and transformers than `all` allows.
NEURAL := .venv-neural
# The oldest DuckDB that the manual promises to analysts.
OLD_DUCKDB := .venv-duckdb

# uv does not read pip's own setting for a folder of wheels.
ifdef PIP_FIND_LINKS
export UV_FIND_LINKS ?= $(PIP_FIND_LINKS)
endif
UV := $(TOOLS)/bin/uv
# Without bytecode, start-up takes twice as long.
INSTALL := $(UV) pip install --quiet --compile-bytecode -p $(CORE) -c constraints/core.txt
# Most of torch and transformers is never imported, so Python is left to compile the rest.
INSTALL_ALL := $(UV) pip install --quiet -p $(ALL) -c constraints/all.txt
INSTALL_NEURAL := $(UV) pip install --quiet -p $(NEURAL) -c constraints/neural.txt

.PHONY: demo demo-all install install-all install-test-all install-test-neural
.PHONY: test test-all test-neural install-old-duckdb lint bench bench-all docs pins

demo: install
	$(CORE)/bin/mtassay demo

demo-all: install-all
	$(ALL)/bin/mtassay demo

install: $(CORE)/.product

install-all: $(ALL)/.product

install-test-all: $(ALL)/.tests

install-test-neural: $(NEURAL)/.tests

# With this, `make test` also reads a warehouse with that release.
install-old-duckdb: $(OLD_DUCKDB)/.product

# Reordered, the files of a few slow tests would come last, and leave the other cores idle.
test: $(CORE)/.tests
	$(CORE)/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# The tests that need a model. Each worker holds its own copy of torch.
MODEL_TESTS := pytest -m models --numprocesses auto --maxprocesses 2 --dist loadfile
test-all: $(ALL)/.tests
	$(ALL)/bin/$(MODEL_TESTS)

test-neural: $(NEURAL)/.tests
	$(NEURAL)/bin/$(MODEL_TESTS)

lint: $(CORE)/.tests
	$(CORE)/bin/ruff check .
	$(CORE)/bin/ruff format --check .
	$(CORE)/bin/mypy
	$(CORE)/bin/lint-imports

bench: $(CORE)/.peers
	$(CORE)/bin/python -m benchmarks scoring pipeline

bench-all: $(CORE)/.peers
	$(CORE)/bin/python -m benchmarks

docs: install
	$(CORE)/bin/python -m warehouse.manual > docs/tables.md

PIN := $(UV) pip compile --quiet --upgrade --python-version $(VERSION) --no-header --no-annotate
pins: $(UV)
	$(PIN) pyproject.toml --group test --group lint --group bench -o constraints/core.txt
	$(PIN) pyproject.toml --extra all --group test --group test-models -o constraints/all.txt
	$(PIN) pyproject.toml --extra neural --group test --group test-models -o constraints/neural.txt

# From another folder, as pyenv's python3 refuses to start beside a .python-version that it lacks.
$(UV):
	cd / && $(PYTHON) -m venv --clear "$(CURDIR)/$(TOOLS)"
	$(TOOLS)/bin/python -m pip install --quiet uv

# An environment of another Python is replaced. It gets pip, which the manual's commands use.
%/.python-$(VERSION): | $(UV)
	$*/bin/python --version 2>/dev/null | grep -qF ' $(VERSION).' \
		|| $(UV) venv --quiet --clear --seed --python $(VERSION) $*
	touch $@

$(CORE)/.product: $(CORE)/.python-$(VERSION) pyproject.toml constraints/core.txt | $(UV)
	$(INSTALL) -e .
	touch $@

$(CORE)/.tests: $(CORE)/.product | $(UV)
	$(INSTALL) --group test --group lint
	touch $@

$(CORE)/.peers: $(CORE)/.tests | $(UV)
	$(INSTALL) --group bench
	touch $@

# DuckDB 1.0 has no build for a later Python.
$(OLD_DUCKDB)/.product: | $(UV)
	$(UV) venv --quiet --clear --no-project --python '>=3.8,<3.13' $(OLD_DUCKDB)
	$(UV) pip install --quiet -p $(OLD_DUCKDB) duckdb==1.0.0
	touch $@

$(ALL)/.product: $(ALL)/.python-$(VERSION) pyproject.toml constraints/all.txt | $(UV)
	$(INSTALL_ALL) -e '.[all]'
	$(INSTALL_ALL) --no-deps unbabel-comet==2.2.7
	touch $@

$(ALL)/.tests: $(ALL)/.product | $(UV)
	$(INSTALL_ALL) --group test --group test-models
	touch $@

$(NEURAL)/.tests: $(NEURAL)/.python-$(VERSION) pyproject.toml constraints/neural.txt | $(UV)
	$(INSTALL_NEURAL) -e '.[neural]' --group test --group test-models
	touch $@
