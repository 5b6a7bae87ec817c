.PHONY: bench

bench: all $(BUILD)/bench-driver $(BUILD)/tests/bots/python3 ## measure beside the peers; TAPE=FILE uses that traffic
	@bench/run $(BUILD) $(if $(TAPE),"$(TAPE)",'') $(ROWS)

$(BUILD)/bench-driver: $(call objects_of,$(call sources_in,bench)) $(LIBRARY)
	$(link)
