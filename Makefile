PYTHON ?= python3
BIN := .venv/bin

.PHONY: run class test lint bench

run: .venv/app
	$(BIN)/lmassume

class: .venv/app
	$(BIN)/lmassume --class

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint
	npx tsc

bench: .venv/dev
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	touch $@ .venv/app

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
