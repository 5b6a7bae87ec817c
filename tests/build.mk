TEST_SOURCES := $(filter-out tests/fuzz/% tests/programs/% tests/preload/%,$(call sources_in,tests))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/programs/*.c)) \
	$(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/preload/*.c)) \
	$(addprefix $(BUILD)/tests/bots/,habits habits-static Habits.class python3)

.PHONY: test sanitize fuzz fuzz-run

test: all $(BUILD)/tests/run $(TEST_PROGRAMS) ## run the tests; SUITE=tape/ picks files by name
	$(BUILD)/tests/run $(SUITE)

$(BUILD)/tests/run: $(call objects_of,$(TEST_SOURCES)) $(LIBRARY)
	$(call link,$$(pkg-config --libs check))

# Bots and servers that tests start as processes.
$(BUILD)/tests/programs/%: $(BUILD)/obj/tests/programs/%.o $(LIBRARY)
	$(link)

$(BUILD)/tests/preload/%.so: tests/preload/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) -shared -o $@ $<

$(BUILD)/tests/bots/habits $(BUILD)/tests/bots/habits-static: tests/bots/habits.cc | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(QUIET)$(CXX) -std=c++17 -Wall -Wextra $(if $(WERROR),-Werror) -O1 -g \
		$(if $(findstring static,$(@F)),-static) -o $@ $< -pthread

$(BUILD)/tests/bots/Habits.class: tests/bots/Habits.java | $(AFTER_DEPS)
	$(QUIET)javac -g -Xlint:all $(if $(WERROR),-Werror) -d $(@D) $<

# A version manager's wrapper would start dozens of processes before each bot.
$(BUILD)/tests/bots/python3: | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(QUIET)ln -sf "$$(python3 -c 'import sys; print(sys.executable)')" $@

ADDRESS_SANITIZER := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

sanitize: | $(AFTER_DEPS) ## run the tests under ASan and UBSan, and the recorder's under TSan
	$(MAKE) BUILD=$(BUILD)/asan CFLAGS='-O1 -g' SANITIZE='$(ADDRESS_SANITIZER)' test
	$(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g' SANITIZE=-fsanitize=thread CC=clang \
		SUITE=capture/ test

FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_LIMIT ?= -runs=20000

fuzz: | $(AFTER_DEPS) ## run each fuzz target briefly; FUZZ_LIMIT=-max_total_time=600 for longer
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' \
		SANITIZE='$(ADDRESS_SANITIZER) -fsanitize=fuzzer-no-link' fuzz-run

fuzz-run: $(addprefix fuzz-run-,$(FUZZ_TARGETS))

fuzz-run-%: $(BUILD)/tests/fuzz/%
	@mkdir -p $(BUILD)/corpus/$*
	@$< -seed=1 $(FUZZ_LIMIT) -dict=tests/fuzz/protocol.dict -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) 2>$(BUILD)/$*.log \
		|| { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $(BUILD)/$*.log)"

$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(LIBRARY)
	$(call link,-fsanitize=fuzzer)
