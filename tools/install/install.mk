# make install, make uninstall   under PREFIX (/usr/local), staged in DESTDIR if that is set
# make dist                      the source as build/softfrag-VERSION.tar.gz

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
SHARED_DIR ?= $(LIBDIR)

.PHONY: install uninstall dist

HEADERS := $(patsubst include/%,%,$(shell find include -name '*.h'))
CMAKE_FILES := softfrag-config.cmake softfrag-config-version.cmake

# fill_in TEMPLATE, FOLDER
fill_in = sed -e 's|@VERSION@|$(VERSION)|g' -e 's|@SONAME@|$(SONAME)|g' -e 's|@PREFIX@|$(PREFIX)|g' \
    -e 's|@LIBDIR@|$(LIBDIR)|g' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|g' \
    -e 's|@SHARED_LIB@|$(SHARED_DIR)/$(notdir $(SHARED_LIB))|g' -e 's|@RUN_PATH@|$(RUN_PATH)|g' \
    -e 's|@LIBS@|$(LIBS)|g' tools/install/$(1).in >"$(DESTDIR)$(2)/$(1)" && \
    chmod 644 "$(DESTDIR)$(2)/$(1)"

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
	    "$(DESTDIR)$(LIBDIR)/cmake/softfrag" "$(DESTDIR)$(MANDIR)/man1" \
	    $(foreach folder,$(sort $(dir $(HEADERS))),"$(DESTDIR)$(INCLUDEDIR)/$(folder)")
	@for header in $(HEADERS); do \
	    install -m 644 include/$$header "$(DESTDIR)$(INCLUDEDIR)/$$header" || exit; done
	install -m 755 $(PROGRAM) "$(DESTDIR)$(BINDIR)"
	install -m 755 $(SHARED_LIB) "$(DESTDIR)$(SHARED_DIR)"
	install -m 644 $(STATIC) "$(DESTDIR)$(LIBDIR)"
	$(call link_names,$(DESTDIR)$(LIBDIR))
	@$(call fill_in,softfrag.pc,$(LIBDIR)/pkgconfig)
	@$(foreach file,$(CMAKE_FILES),$(call fill_in,$(file),$(LIBDIR)/cmake/softfrag) &&) true
	@$(call fill_in,softfrag.1,$(MANDIR)/man1)
	@$(refresh_loader)

uninstall:
	@rm -f $(foreach header,$(HEADERS),"$(DESTDIR)$(INCLUDEDIR)/$(header)")
	rm -f "$(DESTDIR)$(BINDIR)/$(notdir $(PROGRAM))" "$(DESTDIR)$(MANDIR)/man1/softfrag.1" \
	    "$(DESTDIR)$(SHARED_DIR)/$(notdir $(SHARED_LIB))" \
	    $(foreach file,$(notdir $(STATIC)) $(SONAME) $(LINK_NAME) $(OTHER_NAMES) \
	        pkgconfig/softfrag.pc $(CMAKE_FILES:%=cmake/softfrag/%),"$(DESTDIR)$(LIBDIR)/$(file)")
	for folder in "$(DESTDIR)$(INCLUDEDIR)/softfrag" "$(DESTDIR)$(LIBDIR)/cmake/softfrag"; do \
	    [ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done
	@$(refresh_loader)

RELEASE := softfrag-$(VERSION)

dist:
	rm -rf $(BUILD)/$(RELEASE)
	mkdir -p $(BUILD)/$(RELEASE)
	cp -R Makefile README.md CHANGELOG.md LICENSE .ci .clang-format .clang-tidy include lib effects \
	    tools tests docs $(BUILD)/$(RELEASE)
	tar -C $(BUILD) --exclude __pycache__ -czf $(BUILD)/$(RELEASE).tar.gz $(RELEASE)
	rm -rf $(BUILD)/$(RELEASE)
