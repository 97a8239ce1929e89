// The grading rules for each thing that the simulator and a GPU can say of a suite of one result,
// one measurement and one count.
#include "test.h"

#include "base/alloc.h"
#include "judge/score.h"
#include "report/findings.h"

#include <string.h>

enum { TESTS = 3 };

// A letter a test: pass, fail, fault (x), unsupported, no device, control failed, not run,
// (z) failed in a way that noise could explain, or (s) passed using many streams.
static const struct {
    const char *sim, *gpu;
    Status status;
    int score;
    const char *source; // of the measurement
    const char *remark;
    bool kept;
} CASES[] = {
    {"ppp", "", STATUS_PASS, 10, "sim", "", true},
    {"f--", "", STATUS_FAIL, 0, "sim", "", true},
    {"pfp", "", STATUS_FAIL, 7, "sim", "", true},
    {"pff", "", STATUS_FAIL, 4, "sim", "", true},
    {"pfx", "", STATUS_FAIL, 0, "sim", "", true},
    {"u--", "", STATUS_UNJUDGED, 0, "sim", "", true},
    {"pu-", "", STATUS_UNJUDGED, 4, "sim", "", true},
    {"pfu", "", STATUS_FAIL, 4, "sim", "", true},
    {"ppp", "pp-", STATUS_PASS, 10, "gpu", "", true},
    {"pfp", "pf-", STATUS_FAIL, 7, "gpu", "", true},
    {"pfp", "pp-", STATUS_FAIL, 7, "sim", "", true},
    {"ppp", "pf-", STATUS_FAIL, 7, "gpu", "", false},
    {"ppp", "x--", STATUS_FAIL, 0, "sim", "", false},
    {"pfp", "pz-", STATUS_FAIL, 7, "sim", "", true},
    {"pzp", "pz-", STATUS_FAIL, 7, "gpu", "", true},
    {"ppp", "pc-", STATUS_PASS, 10, "sim", "known to overlap", false},
    {"pfp", "pc-", STATUS_FAIL, 7, "sim", "known to overlap", false},
    {"ppp", "n--", STATUS_PASS, 10, "sim", "could not judge", false},
    {"u--", "pp-", STATUS_UNJUDGED, 7, "gpu", "without the simulator", false},
    {"u--", "f--", STATUS_FAIL, 0, "sim", "without the simulator", false},
};

static Trial trial_of(const char *letters) {
    static const char LETTERS[] = "-pfxunczs";
    static const Ruling RULINGS[] = {RULING_NOT_RUN, RULING_PASS,        RULING_FAIL,
                                     RULING_FAULT,   RULING_UNSUPPORTED, RULING_NO_DEVICE,
                                     RULING_FAIL,    RULING_FAIL,        RULING_PASS};
    static const char *const NAMES[TESTS] = {"result", "measure", "count"};
    Trial trial = {0};
    for (size_t i = 0; letters[i]; i++)
        *APPEND(trial.tests, trial.count) =
            (TestRun){.name = NAMES[i],
                      .kind = (TestKind)i,
                      .ruling = RULINGS[strchr(LETTERS, letters[i]) - LETTERS],
                      .result = json_pack("{ss so* so* so*}", "summary", "it did not hold",
                                          "control_failed", letters[i] == 'c' ? json_true() : NULL,
                                          "noisy", letters[i] == 'z' ? json_true() : NULL,
                                          "many_streams", letters[i] == 's' ? json_true() : NULL)};
    return trial;
}

START_TEST(follows_the_rules) {
    const Exercise exercise = {.points = 10, .result_points = 4};
    Verdict verdict = verdict_new(&exercise, "answer.cu");
    Evidence evidence = {.sim = trial_of(CASES[_i].sim), .gpu = trial_of(CASES[_i].gpu)};
    ck_assert_int_eq(score_verdict(&verdict, &evidence), CASES[_i].kept);
    ck_assert_str_eq(status_name(verdict.status), status_name(CASES[_i].status));
    ck_assert_double_eq(verdict.score, CASES[_i].score);
    ck_assert_uint_eq(json_array_size(verdict.checks), TESTS);
    ck_assert_str_eq(json_field(json_array_get(verdict.checks, 1), "source"), CASES[_i].source);
    ck_assert_ptr_nonnull(strstr(verdict.remark, CASES[_i].remark));
    ck_assert_int_eq(!*verdict.remark, !*CASES[_i].remark);
    ck_assert_int_eq(!*verdict.summary, verdict.status == STATUS_PASS);
    trial_free(&evidence.sim);
    trial_free(&evidence.gpu);
    verdict_free(&verdict);
}
END_TEST

// A test that did not pass may have stopped before it reached its streams.
START_TEST(only_a_pass_with_few_streams_starts_with_few_queues) {
    for (const char *const *letters = LIST("ppp", "spp", "pps", "pzp", "pu-"); *letters;
         letters++) {
        Trial trial = trial_of(*letters);
        ck_assert_int_eq(trial_used_few_streams(&trial), strcmp(*letters, "ppp") == 0);
        trial_free(&trial);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *const suite = suite_create("score");
    TCase *const tcase = tcase_create("rules");
    tcase_add_loop_test(tcase, follows_the_rules, 0, COUNT_OF(CASES));
    tcase_add_test(tcase, only_a_pass_with_few_streams_starts_with_few_queues);
    suite_add_tcase(suite, tcase);
    return suite;
}
