PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check benchmark browser

run: .venv/run.ok
	$(BIN)/streamlit run app.py $(ARGS)

test: .venv/dev.ok browser
	$(BIN)/python -m pytest $(ARGS)

check: .venv/dev.ok
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/dev.ok browser
	$(BIN)/python -m pip install --quiet pgmpy==1.1.2
	$(BIN)/python -m benchmarks.inference
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.causal
	$(BIN)/python -m benchmarks.analysis
	$(BIN)/python -m benchmarks.diagrams
	$(BIN)/python -m benchmarks.learning --em-cases 200
	$(BIN)/python -m benchmarks.starting
	$(BIN)/python -m benchmarks.browser
	$(BIN)/python -m benchmarks.features
	$(BIN)/python -m benchmarks.classroom

browser: .venv/dev.ok
	$(BIN)/python -m tests.browser.chromium

.venv/run.ok: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev.ok: .venv/run.ok requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
