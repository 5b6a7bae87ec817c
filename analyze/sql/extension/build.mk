EXTENSION_SOURCES := analyze/sql/extension/gbtape.c analyze/sql/lines.c analyze/sql/functions.c \
    lib/util/sql.c $(wildcard lib/tape/*.c) $(addprefix lib/tape/read/,store.c tape.c)

all: $(BUILD)/gbtape.so

# It is never unloaded, since it may hold descriptors that it cannot close yet (lib/tape/descriptor.h).
$(BUILD)/gbtape.so: $(patsubst %.c,$(BUILD)/obj/loadable/%.o,$(EXTENSION_SOURCES)) $(LIBRARY)
	$(call link,-shared -z nodelete)

$(BUILD)/obj/loadable/%.o: %.c Makefile | $(AFTER_DEPS)
	@echo "  CC    $< (loadable)"
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) $(SANITIZE) -include analyze/sql/extension/api.h -MMD -MP -c -o $@ $<
