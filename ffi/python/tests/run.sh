#!/usr/bin/env bash
# Installs a wheel into a new environment outside the clone, and tests it there. Needs espeak-ng.
set -euo pipefail
wheel=$(realpath "$1") tests=$(realpath "$(dirname "$0")")
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

cd "$project"
"${PYTHON3:-python3}" -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check "$wheel" -r "$tests/requirements.txt"
venv/bin/pytest --quiet -p no:cacheprovider "$tests"
cd "$tests/.."
"$project/venv/bin/mypy" --cache-dir "$project/mypy"
