PYTHON_ENV := $(TOOLS)/python

.PHONY: python-package test-python lint-python
test: test-python
lint: lint-python

$(PYTHON_ENV)/ready: bindings/python/tests/requirements.txt
	$(python-environment)

# The wheel holds the library that `make library` built.
python-package: library $(PYTHON_ENV)/ready
	$(PYTHON_ENV)/bin/pip install --quiet --no-deps --no-build-isolation --force-reinstall ./bindings/python

test-python: python-package $(BUILD)/cases.expected
	KDPP_EXPECTED=$(BUILD)/cases.expected $(INSTALL_TEST_ENV) $(PYTHON_ENV)/bin/pytest --quiet -p no:cacheprovider bindings/python/tests

lint-python: $(TOOLS)/lint/ready
	$(TOOLS)/lint/bin/mypy bindings/python/src/kdpp bindings/python/hatch_build.py

bench sweep-languages: bench-python-package
.PHONY: bench-python-package
bench-python-package: library $(TOOLS)/bench/ready
	@$(TOOLS)/bench/bin/pip install --quiet --no-deps --force-reinstall ./bindings/python
