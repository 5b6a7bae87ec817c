.PHONY: lint-page

lint: lint-page

# Debian's eslint finds its modules through NODE_PATH when Node.js comes from elsewhere.
lint-page: | $(AFTER_DEPS)
	@tsc --project analyze/report/page
	@NODE_PATH=/usr/share/nodejs eslint --format unix analyze/report/page
