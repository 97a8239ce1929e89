// Starts the runner and reads its messages.
#include "judge/trial.h"

#include "base/alloc.h"
#include "base/file.h"
#include "base/options.h"
#include "judge/link.h"
#include "report/findings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { TOKEN_LENGTH = 16, TRIAL_SECONDS = 1200, MESSAGE_BYTES = 128 << 20 };

#define GPU_ATTEMPTS "4"

// Two runs on one card would each disturb what the other measures. Closing the file unlocks it.
static int lock_gpu(const Toolchain *toolchain) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    const char *const visible = getenv("CUDA_VISIBLE_DEVICES");
    char *const path = xformat("%s/gpu-%016" PRIx64 ".lock", toolchain->cache,
                               hash_text(hash_text(HASH_START, host), visible ? visible : ""));
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) die("cannot open %s", path);
    (void)TEMP_FAILURE_RETRY(flock(file, LOCK_EX));
    free(path);
    return file;
}

static void read_message(Trial *trial, json_t *message) {
    if (!trial->plan) {
        trial->plan = message;
        size_t i;
        const json_t *test;
        json_array_foreach (json_object_get(message, "tests"), i, test)
            *APPEND(trial->tests, trial->count) =
                (TestRun){.name = json_field(test, "name"),
                          .kind = (TestKind)json_integer_value(json_object_get(test, "kind"))};
        return;
    }
    for (TestRun *test = trial->tests; test < trial->tests + trial->count; test++) {
        if (test->result || strcmp(test->name, json_field(message, "test")) != 0) continue;
        const json_int_t ruling = json_integer_value(json_object_get(message, "ruling"));
        const bool known = ruling > RULING_NOT_RUN && ruling <= RULING_UNDEFINED;
        test->ruling = known ? (Ruling)ruling : RULING_FAULT;
        test->result = json_incref(message);
    }
    json_decref(message);
}

static void read_messages(Trial *trial, const char *stream) {
    char **const lines = text_split(stream, "\n");
    for (size_t i = 1; lines[0] && strlen(lines[0]) == TOKEN_LENGTH && lines[i]; i++) {
        if (!starts_with(lines[i], lines[0])) continue;
        json_t *const message = json_loads(lines[i] + TOKEN_LENGTH, 0, NULL);
        if (message) read_message(trial, message);
    }
    list_free(lines);
}

static Outcome start_runner(const Judge *judge, TrialPlan plan) {
    char *const ours = build_path("."), *const runner = build_path("ws-runner");
    char *const producer = build_path(plan.on_gpu ? "libwarpgpu.so" : "libwarpsim.so");
    char *const folder = folder_new();
    char **env = producer_environment(&judge->settings.device, plan.seed);
    list_extend(&env, LIST("CUDA_LAUNCH_BLOCKING", "CUDA_DEVICE_MAX_CONNECTIONS=32",
                           "CUDA_MODULE_LOADING=EAGER",
                           plan.few_streams ? "WARPSCHOOL_FEW_STREAMS=1" : NULL));
    const Outcome outcome = toolchain_run(
        judge->toolchain,
        (Command){.argv =
                      LIST(runner, producer, plan.suite, plan.answer, plan.given ? plan.given : "-",
                           plan.cuda ? "cuda" : "c", plan.retry ? GPU_ATTEMPTS : "1"),
                  .env = (const char *const *)env,
                  .seconds = TRIAL_SECONDS,
                  .output_bytes = MESSAGE_BYTES},
        (Confinement){.readable = LIST(ours, plan.suite, plan.answer, plan.given),
                      .folder = folder,
                      .gpu = plan.on_gpu});
    tree_remove(folder);
    list_free(env);
    free(ours);
    free(runner);
    free(producer);
    free(folder);
    return outcome;
}

Trial trial_run(const Judge *judge, TrialPlan plan) {
    const int lock = plan.on_gpu ? lock_gpu(judge->toolchain) : -1;
    Outcome outcome = start_runner(judge, plan);
    if (lock >= 0) close(lock);
    Trial trial = {0};
    read_messages(&trial, outcome.out);
    if (outcome.exit_code != 0 || trial.count == 0) {
        char *const said = text_fit(outcome.err, 400);
        trial.trouble = xformat("The tests stopped with status %d. %s", outcome.exit_code, said);
        free(said);
    }
    outcome_free(&outcome);
    return trial;
}

void trial_free(Trial *trial) {
    for (size_t i = 0; i < trial->count; i++) json_decref(trial->tests[i].result);
    json_decref(trial->plan);
    free(trial->tests);
    free(trial->trouble);
    *trial = (Trial){0};
}

const TestRun *trial_find(const Trial *trial, Ruling ruling) {
    for (size_t i = 0; i < trial->count; i++)
        if (trial->tests[i].ruling == ruling) return &trial->tests[i];
    return NULL;
}

bool trial_used_few_streams(const Trial *trial) {
    for (const TestRun *test = trial->tests; test < trial->tests + trial->count; test++)
        if (test->kind != TEST_EXTRA &&
            (test->ruling != RULING_PASS || json_object_get(test->result, "many_streams")))
            return false;
    return true;
}
