# Builds dist/, which is all that the package holds. `make tarball` in the root runs this and packs it.

ifeq ($(shell uname),Darwin)
LIBRARY := libcortext.dylib
LINK := -bundle -undefined dynamic_lookup
else
LIBRARY := libcortext.so
LINK := -shared -pthread -ldl
endif

.PHONY: dist
dist: node_modules/.package-lock.json
	$(MAKE) -C ../.. lib
	rm -rf dist
	node_modules/.bin/tsc
	cp ../../lib/$(LIBRARY) ../../lib/THIRD-PARTY-NOTICES ../../LICENSE dist/
	$(CC) -O2 -fPIC -Wall -Wextra $(CFLAGS) -DLIBRARY='"$(LIBRARY)"' -I.. -Inode_modules/node-api-headers/include \
		-o dist/cortext.node src/addon.c $(LINK)

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --include=dev
