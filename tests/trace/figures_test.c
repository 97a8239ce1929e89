// Figures computed from traces whose answers are known.
#include "sample.h"
#include "test.h"
#include "trace/figures.h"

START_TEST(counts_ops_calls_and_time) {
    Trace trace = sample_trap();
    ck_assert_uint_eq(trace_count_ops(&trace, OP_KERNEL), 2);
    ck_assert_uint_eq(trace_count_calls(&trace, "cudaMemset"), 1);
    ck_assert_str_eq(trace_nth_op(&trace, OP_KERNEL, 1)->name, "sharpen");
    ck_assert_ptr_null(trace_nth_op(&trace, OP_KERNEL, 2));
    ck_assert_int_eq(trace_span_ns(&trace), 2001000);
    ck_assert_uint_eq(trace_bytes_copied(&trace, COPY_TO_DEVICE), 0); // a memset is no copy
    trace_free(&trace);
    ck_assert_int_eq(trace_span_ns(&trace), 0);
    ck_assert_ptr_null(trace_main_kernel(&trace));
}

START_TEST(one_block_too_many_makes_a_second_wave) {
    Trace trace = sample_empty();
    const Residency full = kernel_residency(&trace, sample_grid(&trace, "k", 160, 256, 4));
    ck_assert_int_eq(full.sms_used, 40);
    ck_assert_int_eq(full.peak_blocks_per_sm, 4);
    ck_assert_int_eq(full.waves, 1);
    ck_assert_double_eq_tol(full.mean_occupancy, 1, 1e-12);
    const Residency over = kernel_residency(&trace, sample_grid(&trace, "k", 161, 256, 4));
    ck_assert_int_eq(over.peak_blocks, 160);
    ck_assert_int_eq(over.waves, 2);
    ck_assert_double_eq_tol(over.peak_occupancy, 1, 1e-12);
    ck_assert_double_eq_tol(over.mean_occupancy, 161.0 / 320, 1e-12);
    ck_assert_ptr_eq(trace_main_kernel(&trace), &trace.ops[1]);
    trace_free(&trace);
}

START_TEST(a_partial_warp_takes_a_whole_slot) {
    Trace trace = sample_empty();
    const Residency r = kernel_residency(&trace, sample_grid(&trace, "k", 1, 33, 1));
    ck_assert_double_eq_tol(r.peak_occupancy, 2.0 / 32, 1e-12);
    trace_free(&trace);
}

START_TEST(a_block_shorter_than_a_tick_still_counts) {
    Trace trace = sample_empty();
    Op *const op = sample_grid(&trace, "k", 2, 32, 1);
    op->kernel.blocks[0].end_ns = 0;
    op->kernel.blocks[1].sm = -1;
    const Residency r = kernel_residency(&trace, op);
    ck_assert_int_eq(r.sms_used, 1);
    ck_assert_int_eq(r.peak_blocks, 1);
    trace_free(&trace);
}

START_TEST(a_finding_is_kept_once_whichever_side_comes_first) {
    const Culprit a = {.site = site_at("a.cu", 1)}, b = {.site = site_at("a.cu", 2)};
    Findings findings = {0};
    findings_add(&findings, (Finding){FINDING_SHARED_RACE, a, b, xstrdup("first"), NULL});
    findings_add(&findings, (Finding){FINDING_SHARED_RACE, b, a, xstrdup("again"), NULL});
    findings_add(&findings, (Finding){FINDING_GLOBAL_RACE, b, a, xstrdup("other"), NULL});
    ck_assert_uint_eq(findings.count, 2);
    ck_assert(!findings_has(&findings, FINDING_SHARED_RACE, a.site, NULL));
    findings_clear(&findings);
}

START_TEST(a_host_falls_behind_only_if_it_never_waits) {
    Trace trace = sample_empty();
    for (int64_t i = 0; i < 10; i++) sample_op(&trace, OP_KERNEL, "k", 1, 100 * i, 100 * i + 30);
    ck_assert(!trace_host_fell_behind(&trace));
    for (int i = 0; i < 10; i++) trace.calls[i].end_ns = trace.ops[i].start_ns;
    ck_assert(trace_host_fell_behind(&trace));
    trace.calls[4].blocks_host = true;
    ck_assert(!trace_host_fell_behind(&trace));
    trace_free(&trace);
}

START_TEST(counts_each_stream_once_and_not_the_default) {
    Trace trace = sample_empty();
    sample_op(&trace, OP_KERNEL, "k", 0, 0, 10);
    ck_assert_int_eq(trace_stream_count(&trace), 0);
    for (int i = 0; i < 3; i++) sample_op(&trace, OP_KERNEL, "k", 1 + i % 2, 10, 20);
    ck_assert_int_eq(trace_stream_count(&trace), 2);
    trace_free(&trace);
}

Suite *test_suite(void) {
    Suite *const suite = suite_create("figures");
    TCase *const tests = tcase_create("figures");
    tcase_add_test(tests, counts_ops_calls_and_time);
    tcase_add_test(tests, one_block_too_many_makes_a_second_wave);
    tcase_add_test(tests, a_partial_warp_takes_a_whole_slot);
    tcase_add_test(tests, a_block_shorter_than_a_tick_still_counts);
    tcase_add_test(tests, a_finding_is_kept_once_whichever_side_comes_first);
    tcase_add_test(tests, a_host_falls_behind_only_if_it_never_waits);
    tcase_add_test(tests, counts_each_stream_once_and_not_the_default);
    suite_add_tcase(suite, tests);
    return suite;
}
