// The parent: runs each test as a Check test in a process of its own, and relays its result to the
// judge (see protocol.h). Results are graded first, and nothing runs after a wrong one.
#include "harness/harness.h"

#include "base/text.h"

#include <check.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <unistd.h>

enum { WALL_SECONDS = 300 }; // a backstop: the limits that matter count processor time

Setting setting;
Mailbox *mailbox;

static Test *tests;
static size_t test_count;
static uint64_t token;
static int output_pipe, attempts;
static bool all_passed = true;

void suite_add(TestKind kind, const char *name, int line, void (*body)(void)) {
    *APPEND(tests, test_count) = (Test){kind, name, line, body};
}

static int phase_of(const Test *test) {
    return test->kind == TEST_COUNTED ? TEST_MEASURE : (int)test->kind;
}

static int by_phase_and_line(const void *a, const void *b) {
    const Test *const x = a, *const y = b;
    return phase_of(x) != phase_of(y) ? phase_of(x) - phase_of(y) : x->line - y->line;
}

const Test *test_after(const Test *test) {
    for (const Test *t = test ? test + 1 : tests; t < tests + test_count; t++)
        if (t->kind == TEST_EXTRA ? on_gpu() && all_passed : t->kind != TEST_COUNTED || !on_gpu())
            return t;
    return NULL;
}

static void send(json_t *message) {
    char *const text = json_dumps(message, JSON_COMPACT);
    printf("\n%016" PRIx64 "%s\n", token, text);
    fflush(stdout);
    free(text);
    json_decref(message);
}

// ---- One test

START_TEST(in_child) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 1);
    dup2(output_pipe, STDOUT_FILENO);
    dup2(output_pipe, STDERR_FILENO);
    token = 0;
    mailbox->child = getpid();
    child_run();
}
END_TEST

// For a child that ended without a word: by _exit, SIGKILL, or a crash too bad to describe.
static json_t *silent_result(TestResult *ending) {
    mailbox->context[CONTEXT_BYTES - 1] = '\0';
    const bool hung = mailbox->signal == SIGXCPU;
    const bool exited = tr_rtype(ending) == CK_PASS;
    char *const summary = xformat("%s%s%s", mailbox->context, *mailbox->context ? ": " : "",
                                  hung     ? "your code did not finish in time"
                                  : exited ? "your code ended the program"
                                           : "your code crashed, or was killed");
    char *const advice = xformat("%s. Your function must return to its caller.",
                                 mailbox->signal ? strsignal(mailbox->signal)
                                 : exited        ? "It left with status 0, which is not a pass"
                                                 : tr_msg(ending));
    json_t *const result = json_pack("{si so so}", "ruling", RULING_FAULT, "summary",
                                     json_text(summary), "advice", json_text(advice));
    free(summary);
    free(advice);
    return result;
}

static json_t *read_mailbox(TestResult *ending) {
    json_t *const results = json_array();
    mailbox->result[MIN(mailbox->length, RESULT_BYTES - 1)] = '\0';
    char **const lines = text_split(mailbox->result, "\n");
    for (char **line = lines; *line; line++)
        json_array_append_new(results, json_loads(*line, 0, NULL));
    list_free(lines);
    if (!mailbox->ended || json_array_size(results) == 0)
        json_array_append_new(results, silent_result(ending));
    return results;
}

// Returns the results of this test and of any that followed it in the same process.
static json_t *run_from(const Test *test) {
    memset(mailbox, 0, offsetof(Mailbox, result));
    setting.test = test;

    TCase *const tcase = tcase_create(test->name);
    tcase_set_timeout(tcase, WALL_SECONDS);
    tcase_add_test(tcase, in_child);
    Suite *const suite = suite_create("exercise");
    suite_add_tcase(suite, tcase);
    SRunner *const runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);

    output_pipe = keeper_start();
    srunner_run_all(runner, CK_SILENT);
    json_t *const output = keeper_stop();

    TestResult **const endings = srunner_results(runner);
    json_t *const results = read_mailbox(endings[0]);
    json_object_set_new(json_array_get(results, json_array_size(results) - 1), "output", output);
    free((void *)endings);
    srunner_free(runner);
    return results;
}

// ---- The suite

// Returns the test to run next: the same one if it deserves another attempt, or NULL to stop.
static const Test *report(const Test *test, json_t *result) {
    static int failures;
    const json_int_t ruling = json_integer_value(json_object_get(result, "ruling"));
    if (json_object_get(result, "noisy") && ++failures < attempts) {
        unsetenv("WARPSCHOOL_FEW_STREAMS"); // a shared work queue may be what hid the overlap
        return test;
    }
    failures = 0;
    json_object_set_new(result, "test", json_string(test->name));
    send(json_incref(result));
    if (ruling == RULING_PASS) return test_after(test);
    if (test->kind != TEST_EXTRA) all_passed = false;
    return ruling == RULING_FAIL && test->kind != TEST_RESULT ? test_after(test) : NULL;
}

// The run worth drawing after a pass: that of the first measurement, else of the last result.
static const Test *test_to_draw(void) {
    const Test *chosen = test_after(NULL);
    while (chosen && chosen->kind == TEST_RESULT && test_after(chosen) &&
           test_after(chosen)->kind != TEST_EXTRA)
        chosen = test_after(chosen);
    return chosen;
}

static void run_suite(void) {
    qsort(tests, test_count, sizeof *tests, by_phase_and_line);
    json_t *const list = json_array();
    for (const Test *t = tests; t < tests + test_count; t++)
        json_array_append_new(list, json_pack("{ss si}", "name", t->name, "kind", t->kind));
    send(json_pack("{so so}", "tests", list, "functions", answer_functions()));

    setting.drawn = test_to_draw();
    for (const Test *test = test_after(NULL); test;) {
        json_t *const results = run_from(test);
        for (size_t i = 0; test && i < json_array_size(results); i++)
            test = report(test, json_array_get(results, i));
        json_decref(results);
    }
}

// Check reads these to choose, skip, time and log tests, and to place its own file.
static void forget_check_variables(void) {
    for (char **entry = environ; *entry;) {
        if (strncmp(*entry, "CK_", 3) != 0 || !strchr(*entry, '=')) {
            entry++;
            continue;
        }
        char *const name = strndup(*entry, strcspn(*entry, "="));
        unsetenv(name);
        free(name);
    }
    unsetenv("TEMP");
}

static void read_setting(char **arguments) {
    const char *const seed = getenv("WARPSCHOOL_SEED"), *const limits = getenv("WARPSCHOOL_DEVICE");
    json_t *const json = json_loads(limits ? limits : "", 0, NULL);
    if (!seed || !json || !device_from_json(&setting.device, json)) die("no device or no seed");
    json_decref(json);
    setting.seed = strtoull(seed, NULL, 10);
    setting.producer = warpschool_producer();
    setting.answer = arguments[RUNNER_ANSWER];
    setting.given = strcmp(arguments[RUNNER_GIVEN], "-") ? arguments[RUNNER_GIVEN] : NULL;
    attempts = (int)strtol(arguments[RUNNER_ATTEMPTS], NULL, 10);
    setting.cuda = strcmp(arguments[RUNNER_LANGUAGE], "cuda") == 0;
}

EXPORT int harness_main(char **arguments) {
    forget_check_variables();
    read_setting(arguments);
    prctl(PR_SET_DUMPABLE, 0); // so that /proc does not lend the child our descriptors
    mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mailbox == MAP_FAILED || getentropy(&token, sizeof token)) die("cannot start the tests");
    printf("%016" PRIx64 "\n", token);
    run_suite();
    return 0;
}
