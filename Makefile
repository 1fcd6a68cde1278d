# make         the shared and static libraries, in target/release
# make demo    samples a generated tree of 1.8 million nodes, or TREE=path
# make test    every linter and test; installs what they need
# make install the libraries and headers, under PREFIX and DESTDIR
# make thesis  reproduces the thesis, with its figures
# make abi     records new symbols, so that a test can guard them
# make bench   the tables of targets, or TABLES="trees graphs"; installs the peers
# make sweep   times every call at three sizes, or AREAS="trees", and flags what is out of line
# make sweep-languages  does so through each binding, beside C
# make header  regenerates include/kdpp.h; make options-page, docs/options.md

CARGO_TARGET_DIR ?= $(CURDIR)/target
BUILD := $(CARGO_TARGET_DIR)/release
TOOLS ?= $(CARGO_TARGET_DIR)/tools
WARNINGS := -Wall -Wextra -Werror -pedantic
CFLAGS ?= -O2

# Tests of installation each compile the crate afresh. They share a folder and skip optimisation,
# which checks the same steps in a fraction of the time.
INSTALL_TEST_ENV := CARGO_TARGET_DIR=$(CARGO_TARGET_DIR)/installs CARGO_PROFILE_RELEASE_OPT_LEVEL=0

# $(call skip,suite,reason) ends a recipe's shell: a notice here, and a failure in CI.
skip = { echo "SKIPPED $(1): $(2)"; test -z "$$CI"; exit; }

.PHONY: library demo test lint test-rust bench sweep sweep-languages header options-page clean

library:
	cargo build --release --locked

$(BUILD)/examples-c/%: examples-c/%.c library
	@mkdir -p $(@D)
	$(CC) -std=c99 $(WARNINGS) $(CFLAGS) -Iinclude $< -o $@ -L$(BUILD) -Wl,-rpath,$(BUILD) -lkdpp -lm

demo: $(BUILD)/examples-c/species
	$< $(if $(TREE),"$(TREE)") $(if $(NAMES),--names "$(NAMES)")

header:
	scripts/update-header.sh

options-page:
	KDPP_UPDATE=1 cargo test --lib the_options_page

# A Python environment, made again when its requirements change.
define python-environment
	python3 -m venv $(@D) || { scripts/need.sh python3-venv && python3 -m venv $(@D); }
	$(@D)/bin/pip install --quiet $(addprefix -r ,$^)
	touch $@
endef

$(TOOLS)/lint/ready: scripts/lint-requirements.txt
	$(python-environment)

$(TOOLS)/bench/ready: $(wildcard benches/requirements/*.txt)
	$(python-environment)

test: lint test-rust

lint: $(TOOLS)/lint/ready
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	@# Linting links nothing, so libFuzzer need not be compiled.
	CUSTOM_LIBFUZZER_PATH=/dev/null cargo clippy --manifest-path fuzz/Cargo.toml \
		--target-dir $(CARGO_TARGET_DIR) -- -D warnings
	$(TOOLS)/lint/bin/ruff format --check --quiet
	$(TOOLS)/lint/bin/ruff check --quiet
	$(TOOLS)/lint/bin/mypy benches
	$(TOOLS)/lint/bin/shellcheck .ci/run scripts/*.sh

test-rust:
	scripts/need.sh valgrind g++ qemu-user
	cargo test --locked

bench: library $(TOOLS)/bench/ready
	-scripts/need.sh r-cran-ape r-cran-lhs
	@$(TOOLS)/bench/bin/python benches/run.py $(TABLES)

sweep: library $(TOOLS)/bench/ready
	@OPENBLAS_NUM_THREADS=1 $(TOOLS)/bench/bin/python benches/sweep.py $(AREAS)

sweep-languages: library $(TOOLS)/bench/ready
	@OPENBLAS_NUM_THREADS=1 $(TOOLS)/bench/bin/python benches/sweep_languages.py

clean:
	cargo clean

# Each binding adds its own steps to `test`, `lint` and `bench`.
include $(wildcard bindings/*/tasks.mk reproduce/tasks.mk)
