PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py $(shell find cython_src -type f)
PIP := $(BIN)/pip install -q --disable-pip-version-check
NEED := tools/need-packages

.PHONY: demo test lint test-long test-rigs test-arm test-newest test-installs evaluate clean

demo: .venv/product  ## track a drawn scene, print its events and leave a video to watch
	$(BIN)/edge-tracker demo

test: lint  ## the checks and the quick tests
	@$(NEED) mosquitto=mosquitto mosquitto-clients=mosquitto_sub openssl=openssl chromium=chromium
	$(BIN)/pytest -q -n 2

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint cython_src
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

test-long: .venv/dev  ## scenes and soaks at full length
	@$(NEED) mosquitto=mosquitto
	$(BIN)/pytest -q -m long

test-arm: .venv/dev  ## cross-compile, check vectorisation, and run the AArch64 build under qemu
	$(BIN)/python -m tools.arm

test-newest: build/python/bin/python  ## the newest Python gets newer libraries than Bookworm's does
	build/python/bin/python -m venv build/newest
	build/newest/bin/pip install -q --disable-pip-version-check -e '.[train]' hypothesis pytest pytest-xdist
	@$(NEED) mosquitto=mosquitto
	build/newest/bin/pytest -q -n 2 tests/cli tests/drawing tests/kernels tests/sources tests/tracking

build/python/bin/python:
	micromamba create -q -y -p $(CURDIR)/build/python -c conda-forge python=3.14

test-installs: .venv/dev  ## install from a wheel, an sdist and git, and test with the oldest dependencies
	$(BIN)/python -m tools.installs

evaluate: .venv/dev  ## score MOTChallenge sequences: make evaluate FOLDER=... [OPTIONS='--shape ...']
	$(BIN)/python -m tools.evaluate "$(FOLDER)" $(OPTIONS)

test-rigs: .venv/dev .rigs/ready  ## RTSP, Home Assistant, picamera2 and, as root, the installer under systemd
	@$(NEED) mosquitto=mosquitto ffmpeg=ffmpeg mmdebstrap=mmdebstrap systemd-container=systemd-nspawn
	$(BIN)/pytest -q -m rig

.rigs/ready: | $(BIN)/pip
	@command -v micromamba >/dev/null || { echo "micromamba is missing; it installs mediamtx and Python 3.14" >&2; exit 1; }
	micromamba create -q -y -p $(CURDIR)/.rigs/conda -c conda-forge mediamtx python=3.14
	.rigs/conda/bin/python -m venv .rigs/home-assistant
	.rigs/home-assistant/bin/pip install -q homeassistant==2026.12.4 paho-mqtt==2.1.0 aiohasupervisor==0.11.0 PyTurboJPEG==1.8.3
	$(PIP) --no-deps --upgrade --target .rigs/picamera2 picamera2
	@touch $@

clean:
	rm -rf .venv .rigs build out edge_tracker/kernels/*.so

$(BIN)/pip:
	@$(NEED) python3=$(PYTHON) build-essential=cc
	@$(NEED) python3-dev="$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" \
		python3-venv="$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')/ensurepip"
	$(PYTHON) -m venv .venv

.venv/product: $(SOURCES) | $(BIN)/pip
	@echo "Fetching libraries and compiling the kernels"
	$(PIP) -e '.[train]'
	@touch $@

.venv/dev: pyproject.toml | .venv/product
	$(PIP) $$($(BIN)/python -c 'import tomllib; print(*tomllib.load(open("$<", "rb"))["project"]["optional-dependencies"]["dev"])')
	@# Without its dependencies, since its opencv-python would overwrite the headless one.
	$(PIP) --no-deps trackeval==1.3.0
	@touch $@
