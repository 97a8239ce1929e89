#!/bin/bash
# record.sh BUILD_FOLDER [NAME...]: records demos on this machine's GPU; all of them by default.
# The text comes from a plain run, since tracing slows every call. The demos listed in traces.tsv
# run again for a trace, with the probe that the second column names.
set -euo pipefail
build=$1
read -ra names <<<"${*:2}"
set -- "${names[@]}"
here=kernels/recordings
card=$("$build/ws-card") || { echo "Recording needs a GPU: ${card##*why=}." >&2 && exit 1; }
field() { sed -n "s/^$1=//p" <<<"$card"; }
[ $# -gt 0 ] || for file in kernels/*.cu; do set -- "$@" "$(basename "${file//_/-}" .cu)"; done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# nvcc splits its options at spaces and commas, so this folder goes by a name that has none.
nvcc=(env PWD=/proc/self/cwd "$build/bin/nvcc" -O2 "-arch=sm_$(field capability | tr -d .)" -cudart shared
    -Xfatbin -compress=false -Xcompiler "-g1,-fno-optimize-sibling-calls,-fdebug-prefix-map=/proc/self/cwd=.")

printf '%s\n' "${@//-/_}" |
    xargs -P "$(nproc)" -I@ "${nvcc[@]}" kernels/@.cu -o "$work/@"

export LD_LIBRARY_PATH=$build/cuda/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export CUDA_MODULE_LOADING=EAGER CUDA_DEVICE_MAX_CONNECTIONS=32 # as under the grader
for name in "${@//_/-}"; do
    echo "Recording $name"
    program=$work/${name//-/_}
    { echo "# Measured on $(field name), CUDA $(cat "$build/toolkit")" && "$program" full; } >"$work/text"
    cp "$work/text" "$here/$name.txt"
    if line=$(grep -w "^$name" "$here/traces.tsv"); then
        WARPSCHOOL_TRACE=$here/$name.trace.json WARPSCHOOL_PROBE=$(cut -sf2 <<<"$line") \
            LD_PRELOAD=libwarpgpu.so LD_LIBRARY_PATH=$build:$LD_LIBRARY_PATH "$program" full >/dev/null
    fi
done
