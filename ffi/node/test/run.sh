#!/usr/bin/env bash
# Installs a tarball into a new project outside the clone, and tests it there. Needs espeak-ng and python3.
set -euo pipefail
tarball=$(realpath "$1") tests=$(realpath "$(dirname "$0")")
export CLONE=$tests/../../..
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

cd "$project"
cp "$tests"/*.mjs .
echo '{}' >package.json
npm install --offline --silent "$tarball"
node --test --test-reporter spec ./*.test.mjs
