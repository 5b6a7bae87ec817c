# `make help` lists the targets. Sources are found by their folder, so a new file needs no entry.

VERSION := 1.2.0
BUILD ?= build
CFLAGS ?= -O2 -g

# Compile in parallel, unless that would also run two of these targets at once.
EXCLUSIVE_GOALS := clean test sanitize lint demo bench fuzz install uninstall
ifeq ($(MAKELEVEL)$(word 2,$(filter $(EXCLUSIVE_GOALS),$(MAKECMDGOALS))),0)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-overlength-strings
# Without contraction, floating point gives the same bits on every processor.
LANGUAGE := -std=c11 -ffp-contract=off -D_GNU_SOURCE -DGBTAPE_VERSION='"$(VERSION)"' -I. $(WARNINGS)
COMPILE = $(CC) $(LANGUAGE) $(if $(WERROR),-Werror) -fPIC -fvisibility=hidden -Wa,-I$(BUILD) \
	$(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -Wl,--as-needed
LIBS := -lsqlite3 -lzstd -lz -lpcap -lcsv -lm -pthread
QUIET := $(if $(V),,@)

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

PRELOAD_SOURCES := $(wildcard lib/preload/*.c)
LIBRARY_SOURCES := $(filter-out lib/preload/% analyze/sql/extension/%, \
	$(call sources_in,lib capture replay analyze))
LIBRARY := $(BUILD)/libgbtape.a

define link
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	$(QUIET)$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(1) $(LIBS)
endef

.PHONY: all deps clean help
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(BUILD)/gbtape ## build gbtape

deps: ## install what the targets named with it need, as in `make deps test`
	@packaging/deps $(MAKECMDGOALS)
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

$(BUILD)/gbtape: $(call objects_of,$(call sources_in,cli)) $(LIBRARY)
	$(link)

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES))
	@rm -f $@
	$(QUIET)$(AR) qcs $@ $^

# An object also depends on the files that its source names in EMBED(name, "path").
EMBED_PATTERN := s/^EMBED(.*"\(.*\)");$$/\1/p
embedded_in = $(foreach file,$(shell sed -n '$(EMBED_PATTERN)' $(1)), \
	$(if $(wildcard $(file)),$(file),$(BUILD)/$(file)))

$(BUILD)/obj/%.o: %.c $$(call embedded_in,$$*.c) Makefile | $(AFTER_DEPS)
	@echo "  CC    $<"
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) $(SANITIZE) -MMD -MP -c -o $@ $<

# These two libraries have no objects, and so no .d files to name the headers that they include.
PRELOAD_HEADERS := $(wildcard $(addsuffix /*.h,lib/preload lib/preload/attach lib/net lib/util))

# It is loaded into other people's programs, so it is never built with a sanitizer. It needs tail
# calls, and glibc's plain declarations of what it wraps.
$(BUILD)/preload.so: $(PRELOAD_SOURCES) lib/net/address.c $(PRELOAD_HEADERS) | $(AFTER_DEPS)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) -O2 -U_FORTIFY_SOURCE -shared -s -Wl,-Bsymbolic-functions -o $@ \
		$(filter %.c,$^) -ldl -pthread -Wl,--no-as-needed -lrt

$(BUILD)/attach.so: lib/preload/attach/attach.c $(PRELOAD_HEADERS) | $(AFTER_DEPS)
	@echo "  LINK  $@"
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) -shared -s -o $@ $< -ldl

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 12

include $(wildcard */build.mk) analyze/sql/extension/build.mk packaging/lint.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
