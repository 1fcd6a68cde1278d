# make thesis  reproduces Wehbe's thesis: prints the tables, and draws the figures in FIGURES

FIGURES ?= $(CARGO_TARGET_DIR)/figures
BASELINE := $(BUILD)/examples-c/proportional

.PHONY: thesis test-thesis lint-thesis
test: test-thesis
lint: lint-thesis

$(TOOLS)/bench/ready $(PYTHON_ENV)/ready: reproduce/requirements.txt

thesis: bench-python-package $(BASELINE)
	@$(TOOLS)/bench/bin/python reproduce/run.py --baseline $(BASELINE) --figures "$(FIGURES)" $(PARTS)

test-thesis: python-package $(BASELINE)
	$(PYTHON_ENV)/bin/python reproduce/run.py --baseline $(BASELINE) --figures $(BUILD)/quick-figures --quick

lint-thesis: $(TOOLS)/lint/ready
	MYPYPATH=bindings/python/src $(TOOLS)/lint/bin/mypy reproduce
