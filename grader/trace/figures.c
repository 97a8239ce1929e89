// Sums and peaks over a trace.
#include "trace/figures.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

size_t trace_count_ops(const Trace *trace, OpKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < trace->op_count; i++) count += trace->ops[i].kind == kind;
    return count;
}

size_t trace_count_calls(const Trace *trace, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < trace->call_count; i++) count += strcmp(trace->calls[i].name, name) == 0;
    return count;
}

const Op *trace_nth_op(const Trace *trace, OpKind kind, size_t n) {
    for (size_t i = 0; i < trace->op_count; i++)
        if (trace->ops[i].kind == kind && n-- == 0) return &trace->ops[i];
    return NULL;
}

const Op *trace_main_kernel(const Trace *trace) {
    const Op *largest = NULL;
    for (size_t i = 0; i < trace->op_count; i++) {
        const Op *const op = &trace->ops[i];
        if (op->kind == OP_KERNEL && (!largest || kernel_threads(op) > kernel_threads(largest)))
            largest = op;
    }
    return largest;
}

uint64_t trace_bytes_copied(const Trace *trace, CopyDirection direction) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < trace->op_count; i++)
        if (trace->ops[i].kind == OP_COPY && trace->ops[i].direction == direction)
            bytes += trace->ops[i].bytes;
    return bytes;
}

int64_t trace_span_ns(const Trace *trace) {
    int64_t first = INT64_MAX, last = INT64_MIN;
    for (size_t i = 0; i < trace->op_count; i++) {
        first = MIN(first, trace->ops[i].start_ns);
        last = MAX(last, trace->ops[i].end_ns);
    }
    return trace->op_count ? last - first : 0;
}

int trace_stream_count(const Trace *trace) {
    int count = 0;
    for (size_t i = 0; i < trace->op_count; i++) count = MAX(count, trace->ops[i].stream);
    return count;
}

bool trace_host_fell_behind(const Trace *trace) {
    if (trace->op_count < 2) return false;
    const Op *const first = trace->ops, *const last = first + trace->op_count - 1;
    if (first->call < 0 || last->call < first->call) return false;
    for (int i = first->call; i <= last->call; i++)
        if (trace->calls[i].blocks_host) return false;
    return trace->calls[last->call].end_ns - first->start_ns >= trace_span_ns(trace) * 3 / 4;
}

// ---- Counters

uint64_t kernel_counter(const Op *kernel, Counter counter) {
    uint64_t sum = 0;
    for (size_t i = 0; i < kernel->kernel.line_count; i++)
        sum += kernel->kernel.lines[i].count[counter];
    return sum;
}

uint64_t trace_counter(const Trace *trace, Counter counter) {
    uint64_t sum = 0;
    for (size_t i = 0; i < trace->op_count; i++) sum += kernel_counter(&trace->ops[i], counter);
    return sum;
}

const char *counter_name(Counter counter) {
    static const char *const NAMES[COUNTER_COUNT] = {
        [COUNT_INSTRUCTIONS] = "instructions",
        [COUNT_ACTIVE_LANES] = "active_lanes",
        [COUNT_GLOBAL_LOADS] = "global_loads",
        [COUNT_GLOBAL_LOAD_BYTES] = "global_load_bytes",
        [COUNT_GLOBAL_LOAD_REQUESTS] = "global_load_requests",
        [COUNT_GLOBAL_LOAD_SECTORS] = "global_load_sectors",
        [COUNT_GLOBAL_STORES] = "global_stores",
        [COUNT_GLOBAL_STORE_BYTES] = "global_store_bytes",
        [COUNT_GLOBAL_STORE_REQUESTS] = "global_store_requests",
        [COUNT_GLOBAL_STORE_SECTORS] = "global_store_sectors",
        [COUNT_GLOBAL_ATOMICS] = "global_atomics",
        [COUNT_SHARED_REQUESTS] = "shared_requests",
        [COUNT_SHARED_ATOMICS] = "shared_atomics",
        [COUNT_BANK_CONFLICTS] = "bank_conflicts",
        [COUNT_LOCAL_REQUESTS] = "local_requests",
        [COUNT_BARRIERS] = "barriers",
        [COUNT_SHUFFLES] = "shuffles",
    };
    return NAMES[counter];
}

// ---- Blocks on SMs

uint64_t kernel_threads(const Op *kernel) {
    return dim3_volume(kernel->kernel.grid) * dim3_volume(kernel->kernel.block);
}

BlockNeeds kernel_needs(const Op *kernel) {
    const KernelRecord *const k = &kernel->kernel;
    return (BlockNeeds){.threads = (int)dim3_volume(k->block),
                        .registers = k->registers,
                        .shared_bytes = (int)((int64_t)k->static_shared + k->dynamic_shared),
                        .barriers = k->barriers};
}

// A block arriving on an SM, or leaving it.
typedef struct {
    int64_t at_ns, since_ns;
    int sm, change;
} Move;

typedef struct {
    int resident, waves;
    int64_t wave_end_ns;
} SmState;

// At one instant, blocks leave before others arrive.
static int by_time(const void *left, const void *right) {
    const Move *const a = left, *const b = right;
    return a->at_ns != b->at_ns ? (a->at_ns < b->at_ns ? -1 : 1) : a->change - b->change;
}

static Move *moves_of(const KernelRecord *kernel, size_t *count, int *sm_count) {
    Move *const moves = xcalloc(2 * kernel->block_count, sizeof *moves);
    for (size_t i = 0; i < kernel->block_count; i++) {
        const BlockRecord b = kernel->blocks[i];
        if (b.sm < 0) continue;                               // it never ran
        const int64_t end_ns = MAX(b.end_ns, b.start_ns + 1); // it may be shorter than a clock tick
        moves[(*count)++] = (Move){b.start_ns, b.start_ns, b.sm, +1};
        moves[(*count)++] = (Move){end_ns, b.start_ns, b.sm, -1};
        *sm_count = MAX(*sm_count, b.sm + 1);
    }
    qsort(moves, *count, sizeof *moves, by_time);
    return moves;
}

Residency kernel_residency(const Trace *trace, const Op *kernel) {
    Residency result = {0};
    size_t count = 0;
    int sm_count = 0, resident = 0;
    Move *const moves = moves_of(&kernel->kernel, &count, &sm_count);
    SmState *const sms = xcalloc((size_t)sm_count, sizeof *sms);
    double block_ns = 0;
    for (const Move *move = moves; move < moves + count; move++) {
        SmState *const sm = &sms[move->sm];
        sm->resident += move->change;
        resident += move->change;
        result.peak_blocks_per_sm = MAX(result.peak_blocks_per_sm, sm->resident);
        result.peak_blocks = MAX(result.peak_blocks, resident);
        if (move->change > 0) continue;
        block_ns += (double)(move->at_ns - move->since_ns);
        // Always taking the block that ends first gives the longest run.
        if (sm->waves > 0 && move->since_ns < sm->wave_end_ns) continue;
        result.sms_used += sm->waves++ == 0;
        sm->wave_end_ns = move->at_ns;
        result.waves = MAX(result.waves, sm->waves);
    }
    const Device *const device = &trace->device;
    if (count > 0 && device->max_threads_per_sm > 0 && device->sm_count > 0) {
        const uint64_t warps = (dim3_volume(kernel->kernel.block) + WARP_SIZE - 1) / WARP_SIZE;
        const double share = (double)(warps * WARP_SIZE) / device->max_threads_per_sm;
        const double span_ns = (double)(moves[count - 1].at_ns - moves[0].at_ns);
        result.peak_occupancy = share * result.peak_blocks_per_sm;
        result.mean_occupancy = share * block_ns / span_ns / device->sm_count;
    }
    free(sms);
    free(moves);
    return result;
}
