# shellcheck shell=bash
# Questions for the tests that run our output in another language, and the terms it must give.
set -euo pipefail
export PATH=${BUILD:?set BUILD to the build folder}:$PATH

# compare_with RUN: calls `RUN OFFSET COUNT OPTIONS...`, which prints COUNT terms from a(OFFSET),
# for each question on standard input.
compare_with() {
    local run=$1 offset every first count question command got wanted
    while read -r offset every first count question; do
        read -ra question <<<"$question"
        command=(walk)
        [[ ${question[0]} == --signature ]] && command=(term --offset "$offset")
        wanted=$(boardwalk "${command[@]}" "$first..$((first + every * (count - 1)))..$every" \
            "${question[@]}" --algorithm dp --quiet)
        got=$("$run" "$offset" "$count" "${question[@]}" --every "$every" --first "$first" \
            --offset "$offset" --quiet </dev/null)
        if [[ $got != "$wanted" ]]; then
            echo "$run differs from the table for ${question[*]}" >&2
            exit 1
        fi
    done
}

# A line has the offset, --every, --first, the number of terms and the question.
constant_questions() {
    cat <<'QUESTIONS'
0 1 0 110 --to 7,7
1 1 0 30 --board 3x4 --block 0,3 --block 2,3 --from any
-2 3 1 30 --board chess --to off
5 2 1 20 --board 4x4 --moves 1,0 --moves 0,1 --moves 0,0
0 1 0 12 --board 4x4 --moves 1,0 --moves 0,1
3 1 0 5 --board 3x3 --to 1,1
0 1 0 10 --board chess --piece rook
0 9001 0 3 --board 2x2 --piece king
0 1 0 20 --board 3x3 --piece king --random legal --to 1,1
-1 2 1 15 --board 4x1 --moves 1,0:-2/3 --moves -1,0:5 --to 1,0
0 1 0 20 --signature 1,-2 --initial 0,-1
3 1 3 20 --signature 1/2,0,-3/4 --initial 7,-1/3,0,2,0.5
2 3 4 12 --signature 0,1/6 --initial 9,1,-1
1 1 1 8 --signature 0 --initial -1/2,0,3
0 9001 0 3 --signature -1/3 --initial 1
QUESTIONS
}

polynomial_questions() {
    cat <<'QUESTIONS'
0 2 0 15 --board plane --to start
-3 1 0 30 --board plane --piece wazir --to 3,1
2 3 1 15 --board N --moves 1 --moves 0:-2/3 --moves -1 --to 1
0 1 0 25 --board plane --piece king --random all --to 1,0
1 1 2 30 --board Z --moves 2 --moves -1 --to 7
0 2 0 25 --board quadrant --moves 1,0 --moves 0,1 --moves -1,0 --moves 0,-1 --to 0,0
QUESTIONS
}

all_questions() {
    constant_questions
    polynomial_questions
}
