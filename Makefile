# `make demo` and `make test` need only Python 3.11 or later and a C compiler.
PYTHON ?= python3
# native builds the best kernels for this processor; runnable, each level that it runs; all, every one.
LEVELS ?= native
# editable runs the sources where they are; copy installs them as a user would.
INSTALL ?= editable

BIN := $(CURDIR)/.venv/bin
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
# Tests often wait for a browser or a process, so three workers keep two cores busy.
PYTEST := "$(BIN)/python" -m pytest --numprocesses 3 --dist worksteal
INSTALLED := .venv/kibitz-$(LEVELS)-$(INSTALL)
# An editable install finds new Python, and rebuilds changed kernels, when it is imported.
SOURCES := pyproject.toml meson.build meson.options
ifeq ($(INSTALL),copy)
SOURCES += $(shell find src -name __pycache__ -prune -o -print)
endif
DEMO := 15/15/15/3A10W/1AMENABLE5A/3R1XI1TRUMPED/3O8I1D/3BIOTA4R1Y/3I8O2/3A8Q2/12U2/11HE2/11IS2/11G3/11H3 EINNOTV/ 225/248 0

# The tests start hundreds of processes, and each would otherwise compile what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test lint lint-client install tools clean

demo: install
	@"$(BIN)/kibitz" scrabble moves '$(DEMO)'
	@echo
	@"$(BIN)/kibitz" scrabble autoplay --games 5000

quick: install .venv/tools-test
	$(PYTEST) --quiet -m "not slow"

test: install .venv/tools-test
	$(PYTEST) --durations 20

# import-linter cannot list a package through the hook of an editable install.
lint: install tools lint-client  # mypy reads the benchmarks, which use test tools
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	MESONPY_EDITABLE_SKIP="$(CURDIR)/build/$(LEVELS)" PYTHONPATH=src "$(BIN)/lint-imports"

# The web app's client: its types, its lint and its unit tests. Only this needs Node.
lint-client: node_modules/.package-lock.json
	npm run --silent lint
	npm run --silent test

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --no-audit --no-fund

install: $(INSTALLED)

tools: .venv/tools-lint .venv/tools-test

clean:
	rm -rf .venv build node_modules

$(INSTALLED): .venv/tools-build $(SOURCES)
	@echo "Building Kibitz..."
	@PATH="$(BIN):$$PATH" $(PIP) --no-build-isolation --constraint requirements/pins.txt \
		-Cbuild-dir=build/$(LEVELS) -Csetup-args=-Dlevels=$(LEVELS) \
		$(if $(filter editable,$(INSTALL)),--editable) .
	@$(if $(filter editable,$(INSTALL)),"$(BIN)/python" -m compileall -q src)
	@rm -f .venv/kibitz-* && touch $@

# Most of PyTorch is never imported, so it is not worth compiling ahead.
.venv/tools-%: requirements/%.txt requirements/pins.txt | .venv/ready
	@echo "Installing the $* tools..."
	@$(PIP) --no-compile --constraint requirements/pins.txt --requirement $<
	@touch $@

.venv/ready:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Kibitz needs Python 3.11 or later, and '$(PYTHON)' is not that." \
			"Install one, or name it: make PYTHON=python3.12" >&2; exit 1; }
	@command -v $(firstword $(CC)) >/dev/null || { \
		echo "Kibitz needs a C compiler, and '$(CC)' was not found." \
			"Install one: apt install build-essential, or xcode-select --install" >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' \
		2>/dev/null || { echo "Kibitz needs Python's headers and its venv module." \
			"Install them: apt install python3-dev python3-venv" >&2; exit 1; }
	@$(PYTHON) -m venv .venv
	@touch $@
