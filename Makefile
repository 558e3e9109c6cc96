# Needs Go, make and a C compiler. `make help` lists the targets.

# sqlite-vec includes <sqlite3.h>, which go-sqlite3 ships under another name. CPATH
# leads to a copy. Unlike CGO_CFLAGS, it lets make and a plain `go build` share a cache.
HEADER := .cache/include/sqlite3.h
export CPATH := $(CURDIR)/.cache/include$(if $(CPATH),:$(CPATH))
export CGO_ENABLED := 1

# Without this tag, a slower function in Go stands in for sqlite-vec in exact searches.
TAGS ?= sqlite_vec
# `make LLAMA=1` links the llama.cpp that pkg-config finds, and has the result look for it there.
# Go's cache does not notice other headers, so their checksum goes into a flag that it does.
ifneq ($(filter 1 %-llama,$(LLAMA) $(MAKECMDGOALS)),)
override TAGS := $(TAGS),llama
export LD_RUN_PATH := $(shell pkg-config --variable=libdir llama)
export CGO_CXXFLAGS := -O2 -g -DHEADERS=$(firstword $(shell cksum "$$(pkg-config --variable=includedir llama)"/llama.h | cksum))
endif

GOOS := $(shell go env GOOS)
PLATFORM := $(GOOS)-$(shell go env GOARCH)
CROSS := $(filter-out $(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH),$(PLATFORM))
EXE := $(shell go env GOEXE)
BINDIR := $(if $(CROSS),.cache/$(PLATFORM)/)bin
LIBDIR ?= $(if $(CROSS),.cache/$(PLATFORM)/)lib
CLI := $(BINDIR)/cortext_cli$(EXE)
# The microphone is read by a program of its own, built if PortAudio is installed.
PORTAUDIO := $(if $(CROSS),,$(shell pkg-config --exists portaudio-2.0 2>/dev/null && echo portaudio))
HAS_LLAMA = $(shell pkg-config --exists llama 2>/dev/null && echo yes)
DEMO := $(CLI) --db .cache/demo/memory.db --quiet
VENV ?= .cache/venv
PYTHON := $(VENV)/bin/python
# A folder of evaluation sets, in the format that docs/ranking.md describes.
DATA ?= data

.PHONY: build lib wheel tarball test-python test-node demo test test-heavy test-race test-llama bench-llama lint bench ranker clean help

build: $(HEADER) ## build bin/cortext_cli
	go build -tags $(TAGS) -ldflags -w -o $(CLI) ./cmd/cortext_cli
	$(if $(PORTAUDIO),go build -tags portaudio -ldflags -w -o $(BINDIR)/ ./cmd/cortext_mic)

# Only the header's functions are exported, so that the bundled SQLite cannot clash with
# the host's. The number in the library's name is that of the interface of 1.x, which it keeps.
ifeq ($(GOOS),darwin)
LIBRARY := libcortext.dylib
SONAME := @rpath/$(LIBRARY)
LINK = -install_name $(SONAME) -Xlinker -exported_symbol -Xlinker _cortext_*
else ifeq ($(GOOS),windows)
LIBRARY := cortext.dll
COMPANION := libcortext.dll.a
LINK = -static -Xlinker \"--out-implib=$(abspath $(LIBDIR))/$(COMPANION)\"
else
LIBRARY := libcortext.so
SONAME := $(LIBRARY).1
COMPANION := $(SONAME)
LINK = -Xlinker -soname=$(SONAME) -Xlinker \"--version-script=$(CURDIR)/ffi/exports.map\"
endif
lib: $(HEADER) ## build the C library in lib/
	@mkdir -p "$(LIBDIR)"
	go build -tags $(TAGS) -buildmode=c-shared -ldflags "-w -extldflags '$(LINK)'" -o "$(LIBDIR)/$(LIBRARY)" ./ffi
	@rm -f "$(LIBDIR)/$(basename $(LIBRARY)).h"
	@$(if $(filter %.so.1,$(SONAME)),ln -sf $(LIBRARY) "$(LIBDIR)/$(SONAME)")
	@tools/package/notices -tags $(TAGS) ./ffi >"$(LIBDIR)/THIRD-PARTY-NOTICES"

include tools/package/package.mk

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
	go test -tags $(TAGS) ./...

# The engine's tests of what the conformance suite leaves out.
ON_POSTGRES = MissingModel|Conversion|Reindex|NotBlocked|InterruptedWrites|ConcurrentUse|Evict|Edit|Topics|Alias|OriginalsOutside|TestSync[A-R]|TestSyncSettles

test-heavy: $(HEADER) ## add media, live capture, the multilingual model and the long property tests
	go test -tags heavy,$(TAGS) -timeout 20m ./...
	go test -tags heavy,$(TAGS) ./cortext -run '$(ON_POSTGRES)' -args -postgres

test-race: $(HEADER) ## run the tests under the race detector
	go test -race -timeout 20m ./...

test-llama: $(HEADER) ## test the llama.cpp back end (needs llama.cpp, llama-quantize and Mesa's lavapipe)
	go test -tags $(TAGS) ./models/llama

test-python: wheel ## install the wheel elsewhere, and test it (needs espeak-ng)
	ffi/python/tests/run.sh dist/*.whl

test-node: tarball ## install the tarball elsewhere, and test it (needs espeak-ng)
	ffi/node/test/run.sh dist/*.tgz

lint: $(HEADER) $(VENV)/ready ## run the linters and type checkers (needs golangci-lint)
	go mod tidy -diff
	go vet -tags heavy,$(PORTAUDIO) ./...
	$(if $(HAS_LLAMA),golangci-lint run --build-tags llama ./models/llama)
	$(if $(HAS_LLAMA),$(CXX) -std=c++17 -Wall -Wextra -Werror -fsyntax-only $$(pkg-config --cflags llama) models/llama/*.cpp)
	go build -tags clouds ./bucket
	go vet -tags $(TAGS),manual ./store ./cmd/cortext_cli
	golangci-lint run --build-tags heavy,$(PORTAUDIO)
	cd csrc && $(CC) -Wall -Wextra -Werror -fsyntax-only $$(go list -f '{{join .CFiles " "}}')
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

bench: build lib wheel tarball $(VENV)/ready ## reproduce the figures and plots in docs/, beside their peers
	$(PYTHON) tests/bench/encoder.py
	$(if $(HAS_LLAMA),$(MAKE) bench-llama,@echo 'skipping llama.cpp, which pkg-config does not find')
	$(PYTHON) tests/bench/pictures.py $(if $(PHOTOS),--photos $(PHOTOS))
	$(PYTHON) tests/bench/album.py --data $(DATA)
	$(PYTHON) tests/bench/speech.py $(if $(SPEECH),--speech $(SPEECH)) $(if $(SOUNDS),--sounds $(SOUNDS))
	$(PYTHON) tests/bench/scale.py --data $(DATA) --plot docs/latency.svg $(SCALE)
	$(PYTHON) tests/bench/sweep.py --data $(DATA)
	$(PYTHON) tests/bench/context.py --data $(DATA)
	$(PYTHON) tests/bench/hook.py --data $(DATA)
	$(PYTHON) tests/bench/encryption.py --data $(DATA)
	$(PYTHON) tests/bench/server.py --data $(DATA)
	$(if $(POSTGRES),$(PYTHON) tests/bench/postgres.py --data $(DATA) --url '$(POSTGRES)')
	go test ./internal/mcp -run XXX -bench Recall
	$(PYTHON) tests/bench/documents.py
	$(PYTHON) tests/bench/judge.py --data $(DATA)
	$(PYTHON) tests/bench/loop.py --data $(DATA) --plot docs/homeostasis.svg
	go test -tags heavy -run - -bench . -benchtime 1x -timeout 20m ./tests/live

bench-llama: $(HEADER) $(VENV)/ready ## time llama.cpp beside the own kernels, and try other models
	$(PYTHON) tests/bench/llama.py

ranker: $(HEADER) $(VENV)/ready ## validate the ranker by conversation and refit it
	$(PYTHON) tools/ranker/notes.py .cache/notes/conversations.jsonl.gz
	go run ./tools/ranker/collect .cache/ranker .cache/notes/conversations.jsonl.gz $(wildcard $(DATA)/*/conversations.jsonl.gz)
	$(PYTHON) tools/ranker/fit.py .cache/ranker
	$(PYTHON) tools/ranker/validate.py .cache/ranker $(wildcard $(DATA)/*/conversations.jsonl.gz)
	$(PYTHON) tools/ranker/fit.py .cache/ranker --output operations/weights.json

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
