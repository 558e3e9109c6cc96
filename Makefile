# Needs Go, make and a C compiler. `make help` lists the targets.

# sqlite-vec includes <sqlite3.h>, which go-sqlite3 ships under another name.
# A copy on the include path spares a system package and keeps the two in step.
HEADER := .cache/include/sqlite3.h
CGO_CFLAGS ?= -O2 -g
# A make that this one starts has them already, and other flags would compile SQLite again.
ifeq ($(findstring $(CURDIR)/$(dir $(HEADER)),$(CGO_CFLAGS)),)
override CGO_CFLAGS += "-I$(CURDIR)/$(dir $(HEADER))" -DSQLITE_DEFAULT_MEMSTATUS=0
endif
export CGO_CFLAGS
export CGO_ENABLED := 1

CLI := bin/cortext_cli$(shell go env GOEXE)
# The microphone is read by a program of its own, built if PortAudio is installed.
PORTAUDIO := $(shell pkg-config --exists portaudio-2.0 2>/dev/null && echo portaudio)
DEMO := $(CLI) --db .cache/demo/memory.db --quiet
VENV ?= .cache/venv
PYTHON := $(VENV)/bin/python
# A folder of evaluation sets, in the format that docs/ranking.md describes.
DATA ?= data

.PHONY: build lib wheel tarball test-python test-node demo test test-heavy test-race lint bench ranker cflags clean help

build: $(HEADER) ## build bin/cortext_cli
	go build -o $(CLI) ./cmd/cortext_cli
	$(if $(PORTAUDIO),go build -tags portaudio -o bin/ ./cmd/cortext_mic)

# Only the header's functions are exported, so that the bundled SQLite cannot clash with
# the host's. The number in the library's name is that of the interface of 1.x, which it keeps.
LIBDIR ?= lib
lib: $(HEADER) ## build the C library in lib/
ifeq ($(shell go env GOOS),darwin)
	$(call shared,libcortext.dylib,-install_name @rpath/libcortext.dylib -Xlinker -exported_symbol -Xlinker _cortext_*)
else ifeq ($(shell go env GOOS),windows)
	$(call shared,cortext.dll,-static -Xlinker --out-implib=$(abspath $(LIBDIR))/libcortext.dll.a)
else
	$(call shared,libcortext.so,-Xlinker -soname=libcortext.so.1 -Xlinker \"--version-script=$(CURDIR)/ffi/exports.map\")
	@ln -sf libcortext.so "$(LIBDIR)/libcortext.so.1"
endif
shared = go build -buildmode=c-shared -ldflags "-w -extldflags '$(2)'" -o "$(LIBDIR)/$(1)" ./ffi && rm -f "$(LIBDIR)/$(basename $(1)).h"

wheel: ## build the Python package in dist/
	rm -f dist/*.whl
	python3 -m pip wheel --quiet --disable-pip-version-check --wheel-dir dist ./ffi/python

tarball: ## build the Node.js package in dist/
	mkdir -p dist && rm -f dist/*.tgz
	cd ffi/node && npm pack --loglevel warn --pack-destination ../../dist

demo: build ## store a few notes in a scratch store and ask about them
	@rm -rf .cache/demo
	@$(DEMO) remember "Bailey is allergic to bee stings and needs Benadryl within 10 minutes." >/dev/null
	@$(DEMO) remember "The vet appointment for Bailey is on July 12 at 9am with Dr. Okafor." >/dev/null
	@$(DEMO) remember "Correction: the vet appointment was moved to July 14 at 2pm." >/dev/null
	$(DEMO) recall "when is the vet appointment?" --top 2
	$(DEMO) recall "what do I do if the dog gets stung?" --top 1

test: build ## run the tests that need only the small text models
	$(CLI) models fetch text judge
	go test ./...

test-heavy: $(HEADER) ## add media, live capture, the multilingual model and the long property tests
	go test -tags heavy -timeout 20m ./...

test-race: $(HEADER) ## run the tests under the race detector
	go test -race -timeout 20m ./...

test-python: wheel ## install the wheel elsewhere, and test it (needs espeak-ng)
	ffi/python/tests/run.sh dist/*.whl

test-node: tarball ## install the tarball elsewhere, and test it (needs espeak-ng)
	ffi/node/test/run.sh dist/*.tgz

lint: $(HEADER) $(VENV)/ready ## run the linters and type checkers (needs golangci-lint)
	go mod tidy -diff
	go vet -tags heavy,$(PORTAUDIO) ./...
	golangci-lint run --build-tags heavy,$(PORTAUDIO)
	cd csrc && $(CC) -Wall -Wextra -Werror -fsyntax-only $$(go list -f '{{join .CFiles " "}}')
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

bench: build lib wheel tarball $(VENV)/ready ## reproduce the figures and plots in docs/, beside their peers
	$(PYTHON) tests/bench/encoder.py
	$(PYTHON) tests/bench/pictures.py $(if $(PHOTOS),--photos $(PHOTOS))
	$(PYTHON) tests/bench/album.py --data $(DATA)
	$(PYTHON) tests/bench/speech.py $(if $(SPEECH),--speech $(SPEECH)) $(if $(SOUNDS),--sounds $(SOUNDS))
	$(PYTHON) tests/bench/scale.py --data $(DATA) --plot docs/latency.svg $(SCALE)
	$(PYTHON) tests/bench/bindings.py --data $(DATA)
	$(PYTHON) tests/bench/context.py --data $(DATA)
	$(PYTHON) tests/bench/hook.py --data $(DATA)
	$(PYTHON) tests/bench/server.py --data $(DATA)
	go test ./internal/mcp -run XXX -bench Recall
	$(PYTHON) tests/bench/documents.py
	$(PYTHON) tests/bench/judge.py --data $(DATA)
	$(PYTHON) tests/bench/loop.py --data $(DATA) --plot docs/homeostasis.svg
	go test -tags heavy -run - -bench . -benchtime 1x -timeout 20m ./tests/live

ranker: $(HEADER) $(VENV)/ready ## validate the ranker by conversation and refit it
	$(PYTHON) tools/ranker/notes.py .cache/notes/conversations.jsonl.gz
	go run ./tools/ranker/collect .cache/ranker .cache/notes/conversations.jsonl.gz $(wildcard $(DATA)/*/conversations.jsonl.gz)
	$(PYTHON) tools/ranker/fit.py .cache/ranker
	$(PYTHON) tools/ranker/validate.py .cache/ranker $(wildcard $(DATA)/*/conversations.jsonl.gz)
	$(PYTHON) tools/ranker/fit.py .cache/ranker --output operations/weights.json

cflags: $(HEADER) ## print the CGO_CFLAGS for building a Go program that imports Cortext
	@echo '$(CGO_CFLAGS)'

clean: ## remove what make has made
	rm -rf bin lib dist .cache ffi/node/dist ffi/node/node_modules ffi/python/*/libcortext.*

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 12

$(HEADER): go.mod
	@go mod download github.com/mattn/go-sqlite3
	@mkdir -p $(@D)
	@cat "$$(go list -m -f '{{.Dir}}' github.com/mattn/go-sqlite3)/sqlite3-binding.h" >$@

$(VENV)/ready: tools/requirements.txt
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet -r $<
	@touch $@
