# An import map that holds the report's scripts themselves, so they stay modules with no bundler.
$(BUILD)/analyze/report/import-map.json: $(sort $(wildcard analyze/report/page/*.js))
	@mkdir -p $(@D)
	@before='{"imports": {'; for file in $^; do \
		printf '%s\n"%s": "data:text/javascript;base64,%s"' \
			"$$before" "$${file##*/}" "$$(base64 -w 0 $$file)"; before=,; \
	done >$@; printf '}}' >>$@

.PHONY: lint-page

lint: lint-page

# Debian's eslint finds its modules through NODE_PATH when Node.js comes from elsewhere.
lint-page: | $(AFTER_DEPS)
	@tsc --project analyze/report/page
	@NODE_PATH=/usr/share/nodejs eslint --format unix analyze/report/page
