# shellcheck shell=bash
# What run and cross share. It leaves them in a new folder outside the tree.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
jobs=$root/tests/install/testdata
version=$(sed -n 's/^#define CORTEXT_VERSION "\(.*\)"/\1/p' "$root/ffi/cortext.h")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

step() { printf '%3d s  %s\n' "$SECONDS" "$1"; }
fail() { echo "$0: $1" >&2 && exit 1; }
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "failed: $*"; }; }

# A newcomer has an empty home, and so no model and no store. Only the way to the network is passed on.
new_home() { rm -rf "$work/home" && mkdir "$work/home"; }
mapfile -t network < <(env | grep -iE '^(HF_(ENDPOINT|HUB_[A-Z_]*TIMEOUT)|SSL_CERT_(FILE|DIR)|(https?|no)_proxy)=')
as_newcomer() { env -i PATH="$PATH" HOME="$work/home" "${network[@]}" "$@"; }

# The main job: a note, another, a correction of the first in plain words, and a question.
# The programs in testdata take these as arguments, and print their version and then each hit.
texts=(
    "The vet appointment for Bailey is on July 12 at 9am with Dr. Okafor."
    "The spare key is under the blue flowerpot."
    "Correction: the vet appointment was moved to July 14 at 2pm."
    "when is the vet appointment?"
)
expect_job() { diff -u <(printf '%s\n' "$version" "3 superseded by 0" "1 superseded by 3") <(tr -d '\r'); }

# program_job COMMAND... runs one of testdata's programs.
program_job() {
    new_home
    as_newcomer "$@" "${texts[@]}" | expect_job
}

# cli_job COMMAND... does the same through the command line, with the index and without.
cli_job() {
    new_home
    for text in "${texts[@]:0:3}"; do quietly as_newcomer "$@" remember "$text"; done
    for exact in false true; do
        {
            as_newcomer "$@" --version | sed 's/^cortext_cli version //'
            as_newcomer "$@" --quiet --json recall --exact=$exact --top 2 "${texts[3]}" | python3 "$jobs/hits.py"
        } | expect_job
    done
    quietly as_newcomer "$@" check
}

# unpack PLATFORM leaves that archive of dist/ in a folder of the same name.
unpack() { mkdir "$1" && tar -C "$1" --strip-components 1 -xzf "$root/dist/cortext-$version-$1.tar.gz"; }
