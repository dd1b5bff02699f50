PYTHON ?= python3
BIN := .venv/bin
# Without cached bytecode, every test worker and child process compiles its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play lab export setup test test-in-chromium test-in-python browsers lint levels bench notebooks locales lock lowest programs scripts

play: setup
	$(BIN)/lightsout play $(ARGS)

lab: setup
	$(BIN)/lightsout lab $(ARGS)

export: setup
	$(BIN)/lightsout export $(ARGS)

setup: .venv/ready

# Compiled bytecode more than halves the time that a player waits for a kernel.
.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q lightsout
	touch $@

programs: setup
	$(BIN)/python -m tests.programs

scripts: programs
	$(BIN)/python -m tests.scripts build

lint: programs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tests.scripts check

levels: setup
	$(BIN)/lightsout levels check --afresh

# Exporting is slow, so every run of pytest tests the same zip.
test: setup
	export GAME_ZIP=$$(mktemp -d)/game.zip && \
		$(MAKE) -j3 lint levels $(ALSO) && \
		$(MAKE) -j2 test-in-chromium test-in-python

# Threads that spin while they wait would take the cores from the other workers.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=passive $(BIN)/pytest -q --dist loadfile \
	--no-loadscope-reorder

# These spend much of their time waiting, so they get more workers, and the others fill the gaps.
test-in-chromium: programs
	$(PYTEST) -n 4 tests/browser

test-in-python: programs
	$(PYTEST) -n 2 --ignore=tests/browser --ignore=tests/other_browsers \
		--nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg \
		notebooks tests README.md docs

browsers: programs
	$(BIN)/python -m tests.programs browsers
	$(BIN)/pytest -q tests/other_browsers

# The oldest versions that pyproject.toml admits. The linters stay out, since they would raise some.
LOWEST := .venv/lowest
LOWEST_TESTS := tests/serve tests/cli tests/browser/test_recovery.py
lowest: programs
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -r pyproject.toml
	$(BIN)/uv pip install --quiet --python $(LOWEST) --compile-bytecode -e . axe-playwright-python \
		beautifulsoup4 hypothesis nbval pytest pytest-timeout pytest-xdist websockets \
		$$(grep ^playwright= constraints.txt)
	$(LOWEST)/bin/pytest -q $(LOWEST_TESTS)

bench: programs
	@for benchmark in tests/benchmarks/bench_*.py; do \
		$(BIN)/python -m tests.benchmarks.$$(basename $$benchmark .py) || exit; done

notebooks: setup
	$(BIN)/python -m tests.refresh_notebooks $(ARGS)

locales: setup
	$(BIN)/python -m tests.locales $(ARGS)

lock: setup
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev \
		--no-header --no-annotate -o constraints.txt pyproject.toml
