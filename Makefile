PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
TORCH := $(shell grep '^torch==' requirements-dev.txt)
EXTRAS := sentence-transformers,syntax,demo,ray

# Most of pip's time goes to compiling modules that are never imported. Python compiles the others.
INSTALL := pip install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE

PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo test test-all test-tools test-oldest lint notebooks wheel space \
	static-files check-install check-space

demo: .venv/.base
	$(BIN)/wsmd paws --sample
	$(BIN)/wsmd check --sample

test: .venv/.dev
	$(PYTEST) -m "not full"

test-all: .venv/.dev .venv/.parser .venv/.browser
	$(PYTEST)

test-tools: .venv-tools/.ready
	.venv-tools/bin/python -m pytest -p no:deepeval tests/tools/check_tools.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.dev
	PATH="$(BIN):$$PATH" PYTHONWARNINGS="ignore:IProgress not found" \
		$(BIN)/jupyter-execute --inplace notebooks/*.ipynb

wheel: .venv/.base
	rm -rf build/lib dist
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

# The Hub installs a Space's requirements before it copies the Space's files, so for an upload
# SPACE=user/wsmd names the wheel by its address there.
space: wheel
	rm -rf build/space
	mkdir -p build/space
	cp dist/*.whl build/space
ifdef STATIC
	$(MAKE) static-files OUT=build/space
else
	cp hub_card/*.py hub_card/*.txt hub_card/README.md build/space
ifdef SPACE
	sed 's|^\./\(.*\)\[demo\]|wsmd-metric[demo] @ https://huggingface.co/spaces/$(SPACE)/resolve/main/\1|' \
		hub_card/requirements.txt > build/space/requirements.txt
endif
endif

static-files:
	mkdir -p $(OUT)
	cp hub_card/wsmd.py hub_card/index.html $(OUT)
	sed -e 's/^sdk: .*/sdk: static/; s/^app_file: .*/app_file: index.html/' \
		-e '/^sdk_version:/d; /^python_version:/d' hub_card/README.md > $(OUT)/README.md

test-oldest:
	$(PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/$(INSTALL) $(TORCH) pytest hypothesis accelerate -e . \
		$$(grep -oE '(numba|(sentence-)?transformers)>=[0-9.]+' setup.cfg | tr '>' '=')
	.venv-oldest/bin/python -m pytest tests/sentence_transformers/test_sentence_transformers.py \
		tests/method tests/models

check-install: wheel
	PYTHON=$(PYTHON) bash .ci/check-install "$(TORCH)" $(CURDIR)/dist/*.whl
	PYTHON=$(PYTHON) bash .ci/check-install "$(TORCH)" "git+file://$(CURDIR)"

check-space: space
	PYTHON=$(PYTHON) bash .ci/check-space build/space

.venv/.base: setup.cfg requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/$(INSTALL) -c requirements-dev.txt -e .
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/$(INSTALL) -r requirements-dev.txt -e ".[$(EXTRAS)]"
	touch $@

.venv-tools/.ready: setup.cfg tests/tools/requirements.txt
	$(PYTHON) -m venv .venv-tools
	.venv-tools/bin/$(INSTALL) $(TORCH) -r tests/tools/requirements.txt -e .
	npm install --silent --prefix .venv-tools promptfoo@0.121.20
	touch $@

# spaCy's English parser is not on PyPI. conda-forge has it, and so has spaCy's own downloader.
.venv/.parser: .venv/.dev
	if $(BIN)/pip show --quiet en_core_web_sm 2>/dev/null; then :; \
	elif command -v micromamba >/dev/null; then \
		micromamba create -q -y -p $(CURDIR)/.venv/parser -c conda-forge --no-deps spacy-model-en_core_web_sm && \
		cp -R $$(find .venv/parser -name 'en_core_web_sm*' -prune) \
			"$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')"; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi
	touch $@

.venv/.browser: .venv/.dev
	if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium; \
	else $(BIN)/playwright install chromium; fi
	touch $@
