#!/bin/bash
# gpu.sh BUILD_FOLDER: the rows that need a real GPU. Three solutions beside their peers, and the
# time from saving an answer to its verdict beside building, running and sanitizing it by hand.
set -euo pipefail
build=$1
card=$("$build/ws-card") || { echo "Skipped: ${card##*why=}." && exit; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
nvcc=("$build/bin/nvcc" -I. -O2 "-arch=sm_$(sed -n 's/^capability=//p' <<<"$card" | tr -d .)")

"${nvcc[@]}" bench/capstones.cu solutions/13-capstone/*/*.cu -o "$work/capstones" &
"${nvcc[@]}" bench/transpose.cu solutions/06-memory/transpose/*.cu -o "$work/transpose"
wait $!
"$work/capstones"
echo
"$work/transpose"
echo

type -P compute-sanitizer >/dev/null || { echo 'Skipped the verdict: no compute-sanitizer.' && exit; }
cp -r solutions "$work/answers"

by_grader() {
    make grade EX="$name" DEVICE=gpu FROM="$work/answers" WORK="$work"
}

# One file and one nvcc, as a student would have it.
by_hand() {
    cat "$answer" "bench/${name//-/_}_main.cu" >"$work/whole.cu"
    "${nvcc[@]}" -lineinfo "$work/whole.cu" -o "$work/whole"
    "$work/whole"
    for tool in memcheck racecheck initcheck synccheck; do
        compute-sanitizer --tool $tool --error-exitcode 1 "$work/whole"
    done
}

# Milliseconds for a function, after an edit that no cache has seen.
after_a_save() {
    echo "extern \"C\" { int edit_$(date +%s%N); }" >>"$answer"
    local start
    start=$(date +%s%N)
    "$1" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
    echo $((($(date +%s%N) - start) / 1000000))
}

printf 'exercise\tverdict_ms\tnvcc_run_and_sanitizers_ms\ttimes_faster\n'
for name in vector-add two-streams; do
    answer=$(echo "$work"/answers/*/$name/*.cu)
    after_a_save by_grader >/dev/null # builds the suite, which a student does once
    for _ in 1 2; do
        ours=$(after_a_save by_grader)
        theirs=$(after_a_save by_hand)
        awk -v name=$name -v a="$ours" -v b="$theirs" 'BEGIN { printf "%s\t%d\t%d\t%.2f\n", name, a, b, b / a }'
    done
done
