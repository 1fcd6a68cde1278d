# make install  the libraries, headers, pkg-config file and CMake package, under DESTDIR and PREFIX
# make abi      adds the header's new symbols to the record of what has been released

PREFIX ?= /usr/local
CXXFLAGS ?= -O2

.PHONY: install abi test-cpp lint-cpp

# Under sudo cargo is often not on the path; then this installs what `make` has built.
install: $(if $(shell command -v cargo),library)
	@PREFIX="$(PREFIX)" DESTDIR="$(DESTDIR)" LIBDIR="$(LIBDIR)" INCLUDEDIR="$(INCLUDEDIR)" \
		bindings/cpp/package/install.sh "$(BUILD)"

abi:
	python3 bindings/cpp/abi.py --record

$(BUILD)/examples-c/%: examples-c/%.cpp library
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(CXXFLAGS) -Iinclude $< -o $@ -L$(BUILD) -Wl,-rpath,$(BUILD) -lkdpp

$(BUILD)/examples-c/mpi_draws: private CC = mpicc

test: test-cpp
lint: lint-cpp

lint-cpp: $(TOOLS)/lint/ready
	$(TOOLS)/lint/bin/mypy bindings/cpp/abi.py
	$(TOOLS)/lint/bin/shellcheck bindings/cpp/package/install.sh

# $(call cpp-suite,file,packages) runs one file of tests, if its Debian packages can be had.
cpp-suite = @scripts/need.sh $(2) || $(call skip,$(1),it needs $(2)); \
	cd bindings/cpp/tests && KDPP_BUILD="$(BUILD)" $(INSTALL_TEST_ENV) python3 -m unittest $(1)

test-cpp: $(BUILD)/cases.expected
	$(call cpp-suite,test_abi,python3)
	$(call cpp-suite,test_cpp,g++)
	$(call cpp-suite,test_install,g++ git cmake pkg-config)
	$(call cpp-suite,test_mpi,openmpi-bin libopenmpi-dev)
