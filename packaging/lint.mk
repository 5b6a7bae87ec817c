C_FILES := $(sort $(shell find lib capture replay analyze cli examples tests bench \
	-name '*.[ch]' 2>/dev/null))
SHELL_FILES := $(shell grep -rlE '^\#!/(usr/)?bin/(env )?(ba)?sh|^\# shellcheck shell' \
	.ci examples tests bench packaging 2>/dev/null)
OTHER_FORMATTED := $(wildcard tests/bots/*.cc tests/bots/*.java)
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint lint-bots lint-format lint-shell lint-layers lint-cycles format

lint: lint-bots lint-format lint-shell lint-layers lint-cycles $(TIDY_STAMPS) ## run the linters

lint-format: | $(AFTER_DEPS)
	@clang-format --dry-run --Werror $(C_FILES) $(OTHER_FORMATTED)

# Debian 12 has no ruff, so one that is not installed comes from conda-forge.
RUFF := $(or $(shell command -v ruff),$(BUILD)/ruff/bin/ruff)
$(BUILD)/ruff/bin/ruff:
	@command -v micromamba >/dev/null || { echo "lint: install ruff or micromamba" >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(abspath $(BUILD))/ruff --channel conda-forge ruff

lint-bots: $(RUFF) | $(AFTER_DEPS)
	@$(RUFF) check --quiet --no-cache --select E,F,W,B,I --line-length 100 tests/bots
	@NODE_PATH=/usr/share/nodejs eslint --format unix --no-eslintrc --config tests/bots/.eslintrc.json \
		tests/bots lib/preload/*.js
	@tsc --noEmit --strict --allowJs --checkJs --target es2020 --lib es2020 lib/preload/*.[jt]s
	@clang-tidy --quiet $(wildcard tests/bots/*.cc) -- -std=c++17 >$(BUILD)/bots.log 2>&1 \
		|| { cat $(BUILD)/bots.log; exit 1; }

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
	@clang-format -i $(C_FILES) $(OTHER_FORMATTED)
