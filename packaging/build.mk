PREFIX ?= /usr/local
INSTALL ?= install

BIN_DIR = $(DESTDIR)$(PREFIX)/bin
EXTENSION_DIR = $(DESTDIR)$(PREFIX)/lib/gbtape
MAN_DIR = $(DESTDIR)$(PREFIX)/share/man/man1
COMPLETION_DIR = $(DESTDIR)$(PREFIX)/share/bash-completion/completions
DOC_DIR = $(DESTDIR)$(PREFIX)/share/doc/gbtape

.PHONY: install uninstall deb dist

all: $(BUILD)/gbtape.1

$(BUILD)/gbtape.1: packaging/man-page $(BUILD)/gbtape
	@echo "  MAN   $@"
	$(QUIET)packaging/man-page $(BUILD)/gbtape >$@

install: $(BUILD)/gbtape $(BUILD)/gbtape.so $(BUILD)/gbtape.1 ## install under PREFIX and DESTDIR
	$(INSTALL) -D -m 755 -t "$(BIN_DIR)" $(BUILD)/gbtape
	$(INSTALL) -D -m 644 -t "$(EXTENSION_DIR)" $(BUILD)/gbtape.so
	$(INSTALL) -D -m 644 -t "$(MAN_DIR)" $(BUILD)/gbtape.1
	$(INSTALL) -D -m 644 packaging/completion.bash "$(COMPLETION_DIR)/gbtape"
	$(INSTALL) -D -m 644 -t "$(DOC_DIR)" README.md CHANGELOG.md schema.sql packaging/gbtape.service
	$(INSTALL) -D -m 644 -t "$(DOC_DIR)/docs" $(wildcard docs/*)

uninstall: ## remove what install put there
	rm -f "$(BIN_DIR)/gbtape" "$(MAN_DIR)/gbtape.1" "$(COMPLETION_DIR)/gbtape"
	rm -rf "$(EXTENSION_DIR)" "$(DOC_DIR)"

deb: $(BUILD)/gbtape $(BUILD)/gbtape.so $(BUILD)/gbtape.1 ## build a Debian package
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/root PREFIX=/usr >/dev/null
	packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

# From the files themselves, so that it also works in an unpacked archive.
dist: ## build the source archive
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/gbtape-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
		--transform 's,^,gbtape-$(VERSION)/,' \
		$(filter-out . .. .git build $(BUILD) node_modules,$(wildcard * .*))
