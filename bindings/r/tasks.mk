R_PACKAGES := r-base-dev r-cran-ape r-cran-igraph r-cran-matrix r-cran-testthat r-cran-withr \
	r-cran-remotes r-cran-lintr git
R_CHECKED := $(CARGO_TARGET_DIR)/r
need-r = scripts/need.sh $(R_PACKAGES) || $(call skip,$(1),it needs $(R_PACKAGES))
r-checks = KDPP_BUILD="$(BUILD)" Rscript -e 'testthat::test_dir("bindings/r/checks", "$(1)", perl = TRUE)'

.PHONY: check-r test-r install-test-r lint-r

test: test-r install-test-r
lint: lint-r

check-r: library
	@$(call need-r,R CMD check); bindings/r/checks/check.sh "$(BUILD)/libkdpp.a" "$(R_CHECKED)"

test-r: check-r $(BUILD)/cases.expected
	@$(call need-r,the R tests); R_LIBS="$(R_CHECKED)/kdpp.Rcheck" \
		$(call r-checks,^(?!install))

install-test-r:
	@$(call need-r,the R installation tests); $(INSTALL_TEST_ENV) $(call r-checks,install)

# lintr finds the package's own names in the installed package.
lint-r: check-r $(TOOLS)/lint/ready
	$(TOOLS)/lint/bin/shellcheck bindings/r/configure bindings/r/cleanup bindings/r/checks/check.sh
	@$(call need-r,lintr); cd bindings/r && R_LIBS="$(R_CHECKED)/kdpp.Rcheck" \
		Rscript -e 'found <- lintr::lint_dir(); print(found); quit(status = length(found) > 0)'
