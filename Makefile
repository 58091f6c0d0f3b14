# The core lives in .venv. The extras have .venv-all, because COMET holds NumPy below 2.
PYTHON ?= python3
CORE := .venv
ALL := .venv-all

# uv does not read pip's own setting for a folder of wheels.
ifdef PIP_FIND_LINKS
export UV_FIND_LINKS ?= $(PIP_FIND_LINKS)
endif
UV := $(CORE)/bin/uv
# Without bytecode, start-up takes twice as long.
INSTALL := $(UV) pip install --quiet --compile-bytecode
# Most of torch and transformers is never imported, so Python is left to compile the rest.
INSTALL_EXTRAS := $(UV) pip install --quiet -p $(ALL) -c constraints/all.txt

.PHONY: demo demo-all install install-all install-test-all
.PHONY: test test-all lint bench bench-all docs pins

demo: install
	$(CORE)/bin/mtassay demo

demo-all: install-all
	$(ALL)/bin/mtassay demo

install: $(CORE)/.product

install-all: $(ALL)/.product

install-test-all: $(ALL)/.tests

# Reordered, the files of a few slow tests would come last, and leave the other cores idle.
test: $(CORE)/.tests
	$(CORE)/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# With the extras, on NumPy 1. TESTS narrows it: make test-all TESTS="-m models"
test-all: $(ALL)/.tests
	$(ALL)/bin/pytest --numprocesses auto --maxprocesses 2 --dist loadfile $(TESTS)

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

PIN := $(UV) pip compile --quiet --python-version 3.11 --no-header --no-annotate
pins: $(UV)
	$(PIN) pyproject.toml --group test --group lint --group bench -o constraints/core.txt
	$(PIN) pyproject.toml --extra all --group test --group test-models -o constraints/all.txt

$(UV):
	$(PYTHON) -m venv $(CORE)
	$(CORE)/bin/python -m pip install --quiet uv

$(CORE)/.product: $(UV) pyproject.toml constraints/core.txt
	$(INSTALL) -p $(CORE) -c constraints/core.txt -e .
	touch $@

$(CORE)/.tests: $(CORE)/.product
	$(INSTALL) -p $(CORE) -c constraints/core.txt --group test --group lint
	touch $@

$(CORE)/.peers: $(CORE)/.tests
	$(INSTALL) -p $(CORE) -c constraints/core.txt --group bench
	touch $@

$(ALL)/.product: $(UV) pyproject.toml constraints/all.txt
	$(PYTHON) -m venv $(ALL)
	$(INSTALL_EXTRAS) -e '.[all]'
	touch $@

$(ALL)/.tests: $(ALL)/.product
	$(INSTALL_EXTRAS) --group test --group test-models
	touch $@
