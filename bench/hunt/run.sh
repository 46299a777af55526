#!/usr/bin/env bash
# Random questions: `auto` against each method, a plain table and its own prediction. HUNT may hold
# options for hunt.py.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

read -ra options <<<"${HUNT:-}"
baseline python3 -B "$(dirname "$0")/hunt.py" "$BUILD" "${options[@]}"
