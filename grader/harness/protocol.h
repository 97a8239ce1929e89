// What the judge and the harness say to each other. The judge starts
//
//     ws-runner PRODUCER.so SUITE.so ANSWER.so GIVEN.so|- c|cuda ATTEMPTS
//
// with the device and seed in the producer's variables. Before any of the student's code is loaded
// the harness prints a random token on a line. Every later line is that token and a JSON object:
// first {"tests": [{"name", "kind"}], "functions": [name]}, then for each test that it runs
//
//     {"test", "ruling", "context", "summary", "advice", "symbol", "noisy", "control_failed",
//      "checks": [{"name", "holds", "measured", "relation", "expected", "unit"}],
//      "many_streams", "output", "picture", "trace"}
//
// The student's code has no descriptor for this stream, and a line without the token is ignored.
#ifndef HARNESS_PROTOCOL_H
#define HARNESS_PROTOCOL_H

typedef enum {
    TEST_RESULT,  // is the output right?
    TEST_MEASURE, // did the work run as it should?
    TEST_COUNTED, // the same, from counters or dependencies, so judged by the simulator alone
    TEST_EXTRA    // speed on a real GPU; no points
} TestKind;

typedef enum {
    RULING_NOT_RUN,
    RULING_PASS,
    RULING_FAIL,        // an expectation did not hold
    RULING_FAULT,       // a finding, a CUDA error, a crash, a hang or an early exit
    RULING_UNSUPPORTED, // the simulator's gap
    RULING_NO_DEVICE,   // the producer could not start
    RULING_MISSING,     // the answer does not define "symbol"
    RULING_UNDEFINED    // the answer uses "symbol", which nothing defines
} Ruling;

enum {
    RUNNER_PRODUCER = 1,
    RUNNER_SUITE,
    RUNNER_ANSWER,
    RUNNER_GIVEN,
    RUNNER_LANGUAGE,
    RUNNER_ATTEMPTS, // at a test whose failure noise could explain
    RUNNER_ARGUMENTS
};

// The one symbol that a suite's shared object exports.
int harness_main(char **arguments);

#endif
