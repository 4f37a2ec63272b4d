PYTHON ?= python3
BIN := .venv/bin

# The tests start many processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint generated results fingerprints reference

run: .venv/installed
	$(BIN)/pfnviz serve $(ARGS)

test: lint
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Remakes all that is made from the code and committed. Run it after you add or change a study, a page or a predictor.
generated: results fingerprints reference

# The results that ship with the package. Those that are current are kept. ARGS may name the studies.
results: .venv/installed
	$(BIN)/pfnviz precompute $(ARGS) --output pfnviz/assets/results --workers 2

# What each new task and predictor computes. Recorded ones are kept.
fingerprints: .venv/installed-dev
	$(BIN)/python -m tests.test_fingerprints

# docs/reference.md
reference: .venv/installed
	$(BIN)/python -m scripts.reference

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "pfnviz needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	sh scripts/install-torch.sh $(BIN)/python
	$(BIN)/pip install -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
