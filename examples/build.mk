all: $(BUILD)/arena $(BUILD)/sample-bot

BOT_SOURCES := $(call sources_in,examples/bot)
BRAIN_SOURCES := $(filter-out %/main.c,$(BOT_SOURCES))

$(BUILD)/sample-bot: $(call objects_of,$(BOT_SOURCES)) $(LIBRARY)
	$(link)

# For --transcript, the arena plays sample bots itself.
$(BUILD)/arena: $(call objects_of,$(call sources_in,examples/arena) $(BRAIN_SOURCES)) $(LIBRARY)
	$(link)

.PHONY: demo

demo: all ## record, replay, rematch and analyse a match on the stand-in arena
	@examples/demo $(BUILD)
