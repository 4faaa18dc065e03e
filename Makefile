PYTHON ?= python3
BIN := .venv/bin
# A new folder each time, since a run never overwrites.
DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)
SEED ?= 0

.PHONY: demo test bench docs

demo: .venv/installed
	$(BIN)/freebooter train sailing --seed $(SEED) --out $(DEMO)
	$(BIN)/freebooter eval sailing $(DEMO) expert novice random --seed 1000000
	$(BIN)/freebooter watch sailing $(DEMO) --seed 1000000 --out $(DEMO)/sailing.gif
	@echo "Open $(DEMO)/curve.png and $(DEMO)/sailing.gif"

test: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright
	$(BIN)/python tests/warm_cache.py
	$(BIN)/pytest -n 2 --dist worksteal -q

bench: .venv/installed
	$(BIN)/python benchmarks/speed.py

docs: .venv/installed
	$(BIN)/python docs/tables.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[train,bench,cluster,onnx,dev]'
	touch $@
