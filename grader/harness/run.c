// RUN: records one call of the answer, and fails on whatever went wrong in it.
#include "harness/harness.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEW_STREAMS = 4 }; // half of the work queues that the driver opens unasked

const Trace *shown_trace;

bool errors_allowed;

static bool allowed[FINDING_KIND_COUNT], running;

void allow_finding(FindingKind kind) {
    allowed[kind] = errors_allowed = true;
}

// What follows an `unsupported` finding may be its consequence, so only the first one decides.
void fail_on_findings(const Trace *trace) {
    static Trace faulty;
    faulty = *trace;
    faulty.findings = (Findings){0};
    for (size_t i = 0; i < trace->findings.count; i++)
        if (!allowed[trace->findings.items[i].kind])
            findings_add(&faulty.findings, trace->findings.items[i]);
    if (faulty.findings.count == 0) return;
    shown_trace = &faulty;
    const bool our_gap = faulty.findings.items[0].kind == FINDING_UNSUPPORTED;
    finish(our_gap ? RULING_UNSUPPORTED : RULING_FAULT);
}

static _Noreturn void fail_on_error(const char *who, cudaError_t error) {
    result_say("summary", "%s %s", who, cudaGetErrorName(error));
    result_say("advice", "That means \"%s\". Every CUDA call and launch in an answer must succeed.",
               cudaGetErrorString(error));
    finish(RULING_FAULT);
}

static void fail_on_failed_calls(const Trace *trace) {
    for (const Call *call = trace->calls; call < trace->calls + trace->call_count; call++)
        if (call->error != cudaSuccess && call->error != cudaErrorNotReady)
            fail_on_error(xformat("%s at %s returned", call->name, site_text(call->site)),
                          (cudaError_t)call->error);
}

// Traces last until the test ends, so that a suite may compare two.
static const Trace *collect(void) {
    Trace *const trace = xcalloc(1, sizeof *trace);
    trace->device = setting.device;
    running = false;
    if (!setting.cuda) return trace;
    setting.producer->end(trace);
    shown_trace = trace;
    if (trace_stream_count(trace) > FEW_STREAMS) result_mark("many_streams");
    fail_on_findings(trace);
    if (!errors_allowed) fail_on_failed_calls(trace);
    return trace;
}

void fail_on_open_run(void) {
    if (running) collect();
}

void run_begin(Recording recording) {
    buffers_before_run();
    putchar(OUTPUT_MARK);
    fflush(stdout);
    if (recording.probe == PROBE_BLOCKS || recording.probe == PROBE_HELD)
        result_say("picture", "blocks");
    if (setting.cuda) setting.producer->begin(recording);
    running = true;
}

const Trace *run_end(void) {
    const Trace *const trace = collect();
    const cudaError_t error = setting.cuda ? cudaDeviceSynchronize() : cudaSuccess;
    if (error && !errors_allowed) fail_on_error("a kernel failed with", error);
    if (!error) buffers_after_run(); // after a kernel's error the device answers no more
    return trace;
}
