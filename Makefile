PYTHON ?= python3
BIN := .venv/bin
OUT ?= out/demo

# Where `make compat` keeps its environments, and their Pythons: a version that uv finds or fetches, or a path.
COMPAT ?= .compat
PYTHON_newest ?= 3.14
PYTHON_lowest ?= 3.11
RESOLUTION_newest := highest
RESOLUTION_lowest := lowest-direct
COMPAT_TESTS ?= tests/installation.py tests/pipeline/test_decoding.py tests/pipeline/test_transcoding.py tests/models/test_whisper.py
UV := $(COMPAT)/uv/bin/uv

.PHONY: install demo test compat compat-newest compat-lowest

install: .venv/.installed

demo: .venv/.installed
	$(BIN)/castlist run demo/videos -o $(OUT)

test: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Installs the last commit as a user would, with the newest libraries and with the lowest that pyproject.toml allows.
compat: compat-newest compat-lowest

compat-newest compat-lowest: compat-%: | $(UV)
	test -x $(COMPAT)/$*/bin/python || $(UV) venv --python $(PYTHON_$*) $(COMPAT)/$*
	$(UV) pip install --python $(COMPAT)/$* --upgrade --resolution $(RESOLUTION_$*) --only-binary :all: --requirements pyproject.toml
	$(UV) pip install --python $(COMPAT)/$* --reinstall-package castlist pytest hypothesis \
		"castlist @ git+file://$(CURDIR)@$$(git rev-parse HEAD)"
	rm -rf $(COMPAT)/$*-cache/converted
	env -u PYTHONPATH CASTLIST_CACHE=$(COMPAT)/$*-cache $(COMPAT)/$*/bin/pytest $(COMPAT_TESTS)

$(UV):
	$(PYTHON) -m venv $(COMPAT)/uv
	$(COMPAT)/uv/bin/python -m pip install uv

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "castlist needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@ .venv/.installed
