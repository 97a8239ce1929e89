// Figures computed from a trace, the same way whichever producer made it.
#ifndef TRACE_FIGURES_H
#define TRACE_FIGURES_H

#include "device/occupancy.h"
#include "trace/trace.h"

size_t trace_count_ops(const Trace *trace, OpKind kind);
size_t trace_count_calls(const Trace *trace, const char *name);
const Op *trace_nth_op(const Trace *trace, OpKind kind, size_t n); // NULL if there are fewer
const Op *trace_main_kernel(const Trace *trace); // the one with the most threads; NULL if none
uint64_t trace_bytes_copied(const Trace *trace, CopyDirection direction);
int trace_stream_count(const Trace *trace); // those with work, the default stream left out
int64_t trace_span_ns(const Trace *trace);  // first op's start to last op's end

// Whether the host, without ever waiting, was still issuing work when the device had all but
// finished. The device then had too little queued to overlap anything.
bool trace_host_fell_behind(const Trace *trace);

uint64_t kernel_counter(const Op *kernel, Counter counter);
uint64_t trace_counter(const Trace *trace, Counter counter); // over all kernels
const char *counter_name(Counter counter);

uint64_t kernel_threads(const Op *kernel);
BlockNeeds kernel_needs(const Op *kernel);

// From the kernel's block records.
typedef struct {
    int sms_used;
    int peak_blocks_per_sm; // most resident together on any one SM
    int peak_blocks;        // most resident together on the device
    int waves;              // the longest run of blocks, one after another, on any SM
    double peak_occupancy;  // peak_blocks_per_sm as a share of the warp slots
    double mean_occupancy;  // resident warps averaged over all SMs and the kernel's duration
} Residency;

Residency kernel_residency(const Trace *trace, const Op *kernel);

#endif
