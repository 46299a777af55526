#!/usr/bin/env bash
# run.sh expression|graph|question|reader|terms [SECONDS]: builds one libFuzzer target with clang and runs it, for ten
# minutes by default. The library must have been built in build/, or in BUILD. The corpus and any
# finding stay in fuzz/ there.
set -euo pipefail
target=${1:?usage: run.sh expression|graph|question|reader|terms [SECONDS]}
cd "$(dirname "$0")/../../.."
build=${BUILD:-build}
work=$build/fuzz
mkdir -p "$work/$target-corpus"

# Only src/text is instrumented. What it calls comes from the library as built.
mapfile -t sources < <(find src/text -name '*.c')
read -ra libraries < <(sed -n 's/^LIBS = //p' "$build/Makefile")
clang -std=c11 -O1 -g -D_GNU_SOURCE -Isrc -I. -fsanitize=fuzzer,address,undefined \
    -fno-sanitize-recover=all "tests/text/fuzz/$target.c" "${sources[@]}" \
    "$build/.libs/libcore.a" "${libraries[@]}" -o "$work/$target"

exec "$work/$target" -max_total_time="${2:-600}" -max_len=300 -timeout=120 \
    -dict=tests/text/fuzz/words.dict -artifact_prefix="$work/" "$work/$target-corpus"
