# Installing and packing. The Makefile includes this; docs/install.md is its manual.

PREFIX ?= /usr/local
# Not every shell expands the ~ of PREFIX=~/.local.
DESTINATION = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' cortext/version.go)
NAME := cortext-$(VERSION)-$(PLATFORM)
STAGE := .cache/stage/$(NAME)
# The list of an installation's files, which is one of them.
MANIFEST := share/cortext/files

.PHONY: install uninstall dist cross cross-linux-arm64 cross-windows-amd64 stage version

# tar replaces a file and does not write into it, so a program that is running keeps its own.
install: stage ## install under PREFIX (/usr/local), within DESTDIR; SUDO=sudo copies as root
	cd $(STAGE) && tar -cf ../$(NAME).tar -T $(MANIFEST)
	umask 022 && $(SUDO) mkdir -p "$(DESTINATION)" && $(SUDO) tar -C "$(DESTINATION)" --no-same-owner -xf - <$(STAGE).tar
	@rm $(STAGE).tar

uninstall: ## remove what install put under PREFIX, but no store and no model
	@test -f "$(DESTINATION)/$(MANIFEST)" || { echo "Cortext is not installed under $(DESTINATION)" >&2; exit 1; }
	cd "$(DESTINATION)" && $(SUDO) xargs rm -f <$(MANIFEST)
	@cd "$(DESTINATION)" && $(SUDO) rmdir $(OWN_FOLDERS) 2>/dev/null || true
OWN_FOLDERS := include/cortext lib/cmake/cortext share/cortext share/doc/cortext/docs share/doc/cortext

dist: stage ## pack what install installs, in dist/
	mkdir -p dist
	tar -C $(dir $(STAGE)) --owner=0 --group=0 --numeric-owner -czf dist/$(NAME).tar.gz $(NAME)

cross: ## make dist for Linux arm64 and for Windows (needs their GCCs)
	$(MAKE) cross-linux-arm64
	$(MAKE) cross-windows-amd64
cross-linux-arm64:
	GOOS=linux GOARCH=arm64 CC=aarch64-linux-gnu-gcc $(MAKE) dist
cross-windows-amd64:
	GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc $(MAKE) dist

# The stage is an installation that may be moved anywhere. Windows looks for a library beside the program.
RUNTIME := $(if $(EXE),bin,lib)
stage: build lib
	@rm -rf $(STAGE)
	@mkdir -p $(addprefix $(STAGE)/,bin lib/pkgconfig $(OWN_FOLDERS))
	cp $(CLI) $(if $(PORTAUDIO),$(BINDIR)/cortext_mic$(EXE)) $(STAGE)/bin
	cp "$(LIBDIR)/$(LIBRARY)" $(STAGE)/$(RUNTIME)
	$(if $(COMPANION),cp -P "$(LIBDIR)/$(COMPANION)" $(STAGE)/lib)
	cp ffi/cortext.h $(STAGE)/include
	@echo '#include "../cortext.h"' >$(STAGE)/include/cortext/capi.h
	@$(call configure,cortext.pc,pkgconfig)
	@$(call configure,cortextConfig.cmake,cmake/cortext)
	@$(call configure,cortextConfigVersion.cmake,cmake/cortext)
	GOOS= GOARCH= $(if $(CROSS),CC= CGO_CFLAGS=) go run -tags $(TAGS),manual ./cmd/cortext_cli $(STAGE)/share
	cp LICENSE README.md CHANGELOG.md $(STAGE)/share/doc/cortext
	cp docs/*.* $(STAGE)/share/doc/cortext/docs
	tools/package/notices -tags $(TAGS),$(PORTAUDIO) ./cmd/... ./ffi >$(STAGE)/share/doc/cortext/THIRD-PARTY-NOTICES
	@cd $(STAGE) && touch $(MANIFEST) && find * ! -type d | LC_ALL=C sort >$(MANIFEST) && chmod -R a+rX,go-w .
configure = sed -e 's|@version@|$(VERSION)|' -e 's|@include_from_lib@|../include|' \
	-e 's|@library@|$(if $(EXE),../bin/)$(LIBRARY)|' -e 's|@soname@|$(SONAME)|' ffi/$(1).in >$(STAGE)/lib/$(2)/$(1)

version: ## copy the version from cortext/version.go to the C header and the npm package
	sed -i.old 's/^\(#define CORTEXT_VERSION \).*/\1"$(VERSION)"/' ffi/cortext.h && rm ffi/cortext.h.old
	cd ffi/node && npm version --allow-same-version --no-git-tag-version $(VERSION)
