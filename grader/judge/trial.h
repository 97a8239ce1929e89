// One run of a suite on one producer, and what the harness said of each test.
#ifndef JUDGE_TRIAL_H
#define JUDGE_TRIAL_H

#include "harness/protocol.h"
#include "judge/build.h"

typedef struct {
    const char *name;
    TestKind kind;
    Ruling ruling;
    json_t *result; // as in protocol.h; NULL if it did not run
} TestRun;

typedef struct {
    TestRun *tests; // results first, then measurements, then extras
    size_t count;
    json_t *plan;  // the harness's first message
    char *trouble; // what went wrong if the harness did not see it through, else NULL
} Trial;

typedef struct {
    const char *suite, *answer, *given; // products; `given` may be NULL
    bool cuda, on_gpu;
    bool retry;       // run a test again if noise could explain its failure
    bool few_streams; // start with only the work queues that the driver opens unasked
    uint32_t seed;
} TrialPlan;

Trial trial_run(const Judge *judge, TrialPlan plan);
void trial_free(Trial *trial);

// The first test with this ruling, or NULL.
const TestRun *trial_find(const Trial *trial, Ruling ruling);

// Whether every test that earns points passed, and used few streams.
bool trial_used_few_streams(const Trial *trial);

#endif
