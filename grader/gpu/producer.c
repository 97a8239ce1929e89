// The producer for a real GPU: opens the card, and puts a trace together from the program's calls,
// CUPTI's records and the block probe.
#include "trace/producer.h"

#include "base/alloc.h"
#include "device/card.h"
#include "gpu/activity.h"
#include "gpu/calls.h"
#include "gpu/driver.h"
#include "gpu/modules.h"
#include "gpu/probe.h"
#include "gpu/session.h"
#include "trace/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Blocks probed in one recording. A whole program's records become JSON, so it gets fewer.
enum { MOST_BLOCKS = 1 << 22, MOST_PROGRAM_BLOCKS = 1 << 18 };

static struct {
    Card card;
    const char *fault; // why the card cannot be used
    CUcontext context;
    uint64_t origin;
    bool whole_program;
    pid_t process;
    CUresult device_error; // from the last wait for the device
} session;

// ---- Opening

// Lazy loading makes a kernel's first launch wait, and streams that share a work queue wait for
// each other. Either would hide overlap that a right answer has. But each queue slows the opening
// and closing of the card, so work in few streams does without the extra ones.
static void fix_environment(void) {
    setenv("CUDA_MODULE_LOADING", "EAGER", true);
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", getenv("WARPSCHOOL_FEW_STREAMS") ? "8" : "32", true);
    unsetenv("CUDA_LAUNCH_BLOCKING");
}

static const char *start_cupti(void) {
    CUptiResult result = calls_subscribe();
    if (!result) result = activity_enable();
    if (!result) return NULL;
    const char *name = "an unknown error";
    cuptiGetResultString(result, &name);
    return xformat("CUPTI, which records the timeline, refused with %s%s", name,
                   result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                       ? "; close any profiler or debugger"
                       : "");
}

static const char *start_context(void) {
    const CUresult result = driver.cuDevicePrimaryCtxRetain(&session.context, 0);
    if (result == CUDA_ERROR_DEVICE_UNAVAILABLE || result == CUDA_ERROR_OUT_OF_MEMORY)
        return xformat("it is busy (%s); nvidia-smi lists who is using it", driver_error(result));
    if (result) return xformat("its driver gave no context (%s)", driver_error(result));
    driver.cuCtxSetCurrent(session.context);
    return NULL;
}

static void open_once(void) {
    fix_environment();
    session.card = card_open(CUDA_VERSION);
    if (session.card.state != CARD_READY)
        session.fault = session.card.why;
    else if (!driver_load())
        session.fault = "its driver lacks a function that CUDA 12 has";
    else if (!(session.fault = start_cupti()))
        session.fault = start_context();
}

static const char *open_card(Device *device) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_once);
    *device = session.card.device;
    return session.fault;
}

// ---- Recording

static void drain(void) {
    driver.cuCtxSetCurrent(session.context);
    session.device_error = driver.cuCtxSynchronize();
    probe_fetch();
    activity_flush(session.context);
}

static void begin(Recording recording) {
    Device device;
    if (open_card(&device)) die("the GPU cannot be used: %s", session.fault);
    drain();
    activity_discard();
    probe_begin(recording.probe, &session.card.device,
                session.whole_program ? MOST_PROGRAM_BLOCKS : MOST_BLOCKS);
    session.origin = calls_now();
    calls_begin(session.origin);
}

static void add_finding(Trace *trace, FindingKind kind, const Site *site, char *message,
                        const char *fix) {
    findings_add(&trace->findings,
                 (Finding){.kind = kind, .at.site = site, .message = message, .fix = xstrdup(fix)});
}

// Returns NULL, or why a launch was not probed. `wait` is false when a kernel may never end.
static const char *collect(Trace *trace, bool wait) {
    const int64_t host_done = (int64_t)(calls_now() - session.origin);
    *trace = (Trace){.source = SOURCE_GPU, .device = session.card.device};
    calls_end(trace);
    if (wait)
        drain();
    else
        activity_flush(session.context);
    activity_end(trace, session.origin);
    for (size_t i = 0; i < trace->op_count; i++)
        trace->unfinished_ops += trace->ops[i].end_ns > host_done;
    return probe_end(trace);
}

static void end(Trace *trace) {
    const char *const unprobed = collect(trace, true);
    if (unprobed && !session.device_error)
        add_finding(trace, FINDING_UNSUPPORTED, NULL,
                    xformat("A kernel's blocks could not be measured on the GPU: %s.", unprobed),
                    "Nothing needs fixing: the simulator measures them instead.");
}

// No finding ends a process on a GPU.
static void on_fatal(void (*handler)(const Trace *trace)) {
    (void)handler;
}

EXPORT const Producer *warpschool_producer(void) {
    static const Producer producer = {SOURCE_GPU, open_card, begin, end, on_fatal};
    return &producer;
}

void session_before_reset(void) {
    if (!session.context) return;
    drain();
    modules_unload();
}

void session_after_reset(void) {
    if (session.context) start_context();
}

// ---- A whole program

// What the hardware itself objected to. The simulator, which runs too, knows the line and thread.
static void add_hardware_findings(Trace *trace) {
    for (const Call *call = trace->calls; call < trace->calls + trace->call_count; call++)
        if (strcmp(call->name, "cudaLaunchKernel") == 0 &&
            (call->error == cudaErrorInvalidValue || call->error == cudaErrorInvalidConfiguration ||
             call->error == cudaErrorLaunchOutOfResources))
            add_finding(trace, FINDING_LAUNCH_CONFIG, call->site,
                        xformat("The GPU refused this launch (%s), so the kernel never ran.",
                                cudaGetErrorString((cudaError_t)call->error)),
                        "Keep the grid, the block and its shared memory within `make explain`.");
    const CUresult error = session.device_error;
    if (error == CUDA_ERROR_ILLEGAL_ADDRESS || error == CUDA_ERROR_MISALIGNED_ADDRESS)
        add_finding(
            trace, error == CUDA_ERROR_ILLEGAL_ADDRESS ? FINDING_OUT_OF_BOUNDS : FINDING_MISALIGNED,
            NULL, xformat("The GPU stopped a kernel: %s.", driver_error(error)),
            "Run the program under compute-sanitizer to find the line.");
}

static void collect_program(Trace *trace, int signal) {
    collect(trace, signal == 0);
    add_hardware_findings(trace);
}

// The program has not begun, so whoever reads this trace can still run it on the simulator.
static _Noreturn void refuse_program(const char *path) {
    Trace trace = {.source = SOURCE_GPU, .device = session.card.device};
    if (!trace.device.sm_count) die("the GPU cannot be used: %s", session.fault);
    add_finding(&trace, FINDING_UNSUPPORTED, NULL,
                xformat("%s cannot be used: %s.", trace.device.name, session.fault),
                "Name a profile, as in DEVICE=t4, to run on the simulator.");
    trace_write(&trace, path);
    _exit(EXIT_FAILURE);
}

// Exit handlers run last first, so the driver starts before the trace's handler is set.
void session_program_starts(void) {
    const char *const path = getenv("WARPSCHOOL_TRACE"), *const probe = getenv("WARPSCHOOL_PROBE");
    if (!session.context) fix_environment();
    if (session.whole_program || !path || !*path) return;
    Device device;
    if (open_card(&device)) refuse_program(path);
    session.whole_program = true;
    session.process = getpid();
    begin((Recording){.probe = !probe                         ? PROBE_NONE
                               : strcmp(probe, "held") == 0   ? PROBE_HELD
                               : strcmp(probe, "blocks") == 0 ? PROBE_BLOCKS
                                                              : PROBE_NONE});
    trace_record_program(collect_program);
}

void session_program_ends(void) {
    if (session.process != getpid()) return;
    session.process = 0;
    Trace trace;
    collect_program(&trace, 0);
    trace_save_program(&trace);
    trace_free(&trace);
}
