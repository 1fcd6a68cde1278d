# make package-julia  KDPP.tar.gz, with the crate inside, in target/release

JULIA_HOME := $(TOOLS)/julia
JULIA ?= $(JULIA_HOME)/bin/julia
# The final colon keeps the standard library's own compiled code in reach.
JULIA_ENV := JULIA_DEPOT_PATH=$(TOOLS)/julia-depot: OPENBLAS_NUM_THREADS=1
JULIA_RUN := $(JULIA_ENV) $(JULIA) --startup-file=no --depwarn=error -O0
JULIA_LIBRARY := KDPP_LIBRARY=$(BUILD)/libkdpp.so

# $(call need-julia,suite) installs Julia if it is missing, or else ends the recipe.
need-julia = command -v $(JULIA) >/dev/null || \
	micromamba create --yes --quiet --prefix $(JULIA_HOME) --channel conda-forge julia=1.12 || \
	$(call skip,$(1),set JULIA to Julia 1.12 or later; or install micromamba)

.PHONY: lint-julia test-julia test-julia-package test-julia-install package-julia setup-julia

lint: lint-julia
test: test-julia
bench sweep-languages: setup-julia
test-julia: test-julia-package test-julia-install

setup-julia:
	-@$(call need-julia,the benchmarks of Julia)

lint-julia:
	@$(call need-julia,lint-julia); \
	$(JULIA_RUN) --compiled-modules=existing --project=bindings/julia bindings/julia/dev/lint.jl

test-julia-package: $(BUILD)/cases.expected
	@$(call need-julia,test-julia-package); \
	$(JULIA_LIBRARY) KDPP_CASES=$< $(JULIA_RUN) --threads=2 --project=bindings/julia bindings/julia/test/runtests.jl

test-julia-install: package-julia
	@$(call need-julia,test-julia-install); \
	$(INSTALL_TEST_ENV) $(JULIA_RUN) bindings/julia/dev/install.jl $(BUILD)/KDPP.tar.gz

package-julia:
	rm -rf $(BUILD)/KDPP
	mkdir -p $(BUILD)/KDPP/deps/crate
	cp -Rp LICENSE $(addprefix bindings/julia/,Project.toml src test) $(BUILD)/KDPP
	cp -p $(addprefix bindings/julia/deps/,Project.toml build.jl) $(BUILD)/KDPP/deps
	cp -Rp Cargo.toml Cargo.lock build.rs cbindgen.toml src $(BUILD)/KDPP/deps/crate
	tar -czf $(BUILD)/KDPP.tar.gz -C $(BUILD) KDPP
