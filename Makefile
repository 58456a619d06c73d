PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py $(wildcard cython_src/*)
NEED := tools/need-packages

.PHONY: demo test lint test-long test-rigs clean

demo: .venv/product  ## track a drawn scene, print its events and leave a video to watch
	$(BIN)/edge-tracker demo

test: lint  ## the checks and the quick tests
	@$(NEED) mosquitto=mosquitto mosquitto-clients=mosquitto_sub openssl=openssl chromium=chromium
	$(BIN)/pytest -q -n 2

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/cython-lint cython_src
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

test-long: .venv/dev  ## scenes and soaks at full length
	@$(NEED) mosquitto=mosquitto
	$(BIN)/pytest -q -m long

clean:
	rm -rf .venv build out edge_tracker/kernels/*.so

$(BIN)/pip:
	@$(NEED) python3=$(PYTHON) build-essential=cc
	@$(NEED) python3-dev="$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" \
		python3-venv="$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')/ensurepip"
	$(PYTHON) -m venv .venv

.venv/product: $(SOURCES) | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/dev: $(SOURCES) | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/product
