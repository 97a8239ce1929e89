#!/bin/bash
# record.sh FOLDER: runs scenes.cu and the overlap control on this machine's GPU, and leaves their
# traces there. Given tests/gpu/traces, it renews the ones that are kept for machines with no GPU.
set -euo pipefail
out=$1
build=$(make print-build)
make build/grader/{ws-card,libwarpgpu.so}
arch=sm_$("$build/ws-card" | sed -n 's/^capability=//p' | tr -d .)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PATH=$build/bin:$PATH LD_LIBRARY_PATH=$build:$build/cuda/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# nvcc splits its options at spaces and commas, so this folder goes by a name that has none.
PWD=/proc/self/cwd nvcc "-arch=$arch" -cudart shared -Xfatbin -compress=false -L"$build" -lwarpgpu \
    -Xcompiler "-g1,-fno-optimize-sibling-calls,-fdebug-prefix-map=/proc/self/cwd=." \
    tests/gpu/scenes.cu -o "$work/scenes"
cc -Igrader tests/gpu/control.c "$build/libcore.a" -L"$build" -lwarpgpu -ljansson -lm -o "$work/control"

mkdir -p "$out"
"$work/control" "$out/control.json"
for scene in timeline: graph:blocks residency:held variables:blocks faults:held reset:blocks "${@:2}"; do
    WARPSCHOOL_TRACE=$out/${scene%:*}.json WARPSCHOOL_PROBE=${scene#*:} "$work/scenes" "${scene%:*}"
done
