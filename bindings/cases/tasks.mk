# What C draws for the shared cases. Every other language compares its own draws with this file.
$(BUILD)/cases.expected: $(wildcard bindings/cases/*) library
	$(CC) -std=c99 $(WARNINGS) -Iinclude bindings/cases/reference.c -o $(BUILD)/cases \
		-L$(BUILD) -Wl,-rpath,$(BUILD) -lkdpp
	cd bindings/cases && $(BUILD)/cases > $@.part
	mv $@.part $@
