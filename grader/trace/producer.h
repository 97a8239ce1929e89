// What a trace producer exports beside the CUDA runtime's own functions. There are two:
// libwarpsim.so replaces libcudart, and libwarpgpu.so is linked in front of it.
//
// A producer reads its settings from the environment when it is first used:
//   WARPSCHOOL_DEVICE  the simulator's device: a profile's id or device_to_json() text (default t4)
//   WARPSCHOOL_SEED    varies what the simulator is free to choose, such as the order of blocks
//   WARPSCHOOL_TRACE   a path. The whole program is recorded, and the trace is written there as
//                      JSON when the program exits, crashes or is stopped by SIGTERM
//   WARPSCHOOL_PROBE   with WARPSCHOOL_TRACE on a GPU: "blocks" or "held"
//   WARPSCHOOL_FEW_STREAMS  on a GPU: set if the work is known to use few streams
#ifndef TRACE_PRODUCER_H
#define TRACE_PRODUCER_H

#include "trace/trace.h"

typedef enum {
    PROBE_NONE,
    PROBE_BLOCKS, // record each block's SM, start and end (the simulator always does)
    PROBE_HELD,   // the same, with each block held at entry so that the peak is exact
    PROBE_CHAINS  // simulator: fill in load_chain
} Probe;

typedef enum { ORDER_FORWARD, ORDER_REVERSE, ORDER_SHUFFLED } BlockOrder;

typedef struct {
    Probe probe;
    BlockOrder order; // simulator: the order in which blocks are handed to SMs
} Recording;

typedef struct {
    Source source;

    // NULL when the producer is ready, else why it is not ("the driver is older than ...").
    const char *(*open)(Device *device);

    // `end` waits for the device, then hands over everything since `begin`, findings included.
    // Findings raised outside a recording are handed over by the next `end`.
    void (*begin)(Recording recording);
    void (*end)(Trace *trace);

    // Sets what to call before a finding ends the process, as when the host reads device memory.
    void (*on_fatal)(void (*handler)(const Trace *trace));
} Producer;

const Producer *warpschool_producer(void);

#endif
