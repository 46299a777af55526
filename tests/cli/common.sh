# shellcheck shell=bash
# For tests that a transcript cannot hold. Each runs in an empty folder, with the program on the PATH.
set -u
export PATH=${BUILD:?set BUILD to the build folder}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 99
failures=0

# Generous: it only turns a hang into a failure.
export PATIENCE=60

need() {
    local tool
    for tool in "$@"; do
        command -v "$tool" >/dev/null || { echo "skipped: $tool is missing"; exit 77; }
    done
}

fail() {
    printf 'FAILED: %s\n' "$1"
    failures=$((failures + 1))
}

# same WHAT GOT WANTED
same() {
    [[ $2 == "$3" ]] || fail "$1: got '${2:0:2000}', wanted '${3:0:2000}'"
}

# like WHAT GOT PATTERN, and its opposite
like() {
    [[ $2 =~ $3 ]] || fail "$1: '${2:0:2000}' lacks /$3/"
}

unlike() {
    [[ ! $2 =~ $3 ]] || fail "$1: '${2:0:2000}' has /$3/"
}

finish() {
    exit $((failures > 0))
}
