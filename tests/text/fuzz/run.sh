#!/usr/bin/env bash
# run.sh expression|graph|problem|question|reader|terms [SECONDS]: builds one libFuzzer target with clang and runs it, for ten
# minutes by default. The library must have been built in build/, or in BUILD. The corpus and any
# finding stay in fuzz/ there.
set -euo pipefail
target=${1:?usage: run.sh expression|graph|problem|question|reader|terms [SECONDS]}
cd "$(dirname "$0")/../../.."
build=${BUILD:-build}
work=$build/fuzz
mkdir -p "$work/$target-corpus"

# Only src/text is instrumented. What it calls comes from the library as built.
mapfile -t sources < <(find src/text -name '*.c')
read -ra libraries < <(sed -n 's/^LIBS = //p' "$build/Makefile")
clang -std=c11 -O1 -g -D_XOPEN_SOURCE=700 -Isrc -I. -fsanitize=fuzzer,address,undefined \
    -fno-sanitize-recover=all "tests/text/fuzz/$target.c" "${sources[@]}" \
    "$build/.libs/libcore.a" "${libraries[@]}" -o "$work/$target"

# Problem files start from real ones, each with its sample as the input.
length=300
if [[ $target == problem ]]; then
    length=1500
    for file in problems/*.problem tests/problems/*/*.problem; do
        { cat "$file" && printf '\f' && sed -n '/^sample:/,/^answer:/{/^answer:/d; s/^sample://; s/^ *//; /./p}' "$file"; } \
            >"$work/$target-corpus/${file##*/}"
    done
fi

exec "$work/$target" -max_total_time="${2:-600}" -max_len="$length" -timeout=120 \
    -dict=tests/text/fuzz/words.dict -artifact_prefix="$work/" "$work/$target-corpus"
