#!/usr/bin/env bash
# run.sh expression|reader [SECONDS]: builds one libFuzzer target with clang and runs it, for ten
# minutes by default. The corpus and any finding stay in build/fuzz/.
set -euo pipefail
target=${1:?usage: run.sh expression|reader [SECONDS]}
cd "$(dirname "$0")/../../.."
work=build/fuzz
mkdir -p "$work/$target-corpus"

# The counting engine is left out.
sources=(src/core/{amount,context,index,limits,memory,system_memory}.c src/kernel/parallel.c
    src/question/*.c src/text/input/*.c
    src/text/{escape,expression,fields,literal,message,names,range,row,span,value}.c)
clang -std=c11 -O1 -g -D_GNU_SOURCE -Isrc -I. -fsanitize=fuzzer,address,undefined \
    -fno-sanitize-recover=all \
    "tests/text/fuzz/$target.c" "${sources[@]}" -lflint -lgmp -lm -o "$work/$target"

exec "$work/$target" -max_total_time="${2:-600}" -max_len=300 -timeout=120 \
    -dict=tests/text/fuzz/words.dict -artifact_prefix="$work/" "$work/$target-corpus"
