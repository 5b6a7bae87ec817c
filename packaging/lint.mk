C_FILES := $(sort $(shell find lib capture replay analyze cli examples tests bench \
	-name '*.[ch]' 2>/dev/null))
SHELL_FILES := $(shell grep -rlE '^\#!/(usr/)?bin/(env )?(ba)?sh|^\# shellcheck shell' \
	.ci examples tests bench packaging 2>/dev/null)
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint lint-format lint-shell lint-layers lint-cycles format

lint: lint-format lint-shell lint-layers lint-cycles $(TIDY_STAMPS) ## run the linters

lint-format: | $(AFTER_DEPS)
	@clang-format --dry-run --Werror $(C_FILES)

lint-shell: | $(AFTER_DEPS)
	@shellcheck --external-sources $(SHELL_FILES)

# Includes point one way: cli -> capture, replay, analyze -> lib.
lint-layers:
	@for layer in lib capture replay analyze; do \
		! grep -rnE '#include "(cli|capture|replay|analyze)/' $$layer | grep -v "\"$$layer/" \
			|| exit 1; \
	done

# A source file and its header count as one. tsort names the files of each cycle, and fails.
lint-cycles:
	@grep -H '^#include "' $(C_FILES) | sed -E 's/\.[ch]:#include "(.*)\.h"/ \1/' | tsort >/dev/null

# The object stands in for the headers that the source includes.
$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@echo "  TIDY  $<"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format: ## rewrite the C sources in the project's style
	@clang-format -i $(C_FILES)
