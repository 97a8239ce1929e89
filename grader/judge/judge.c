// Takes an answer from its file to a verdict, and keeps the seed and the verdict for next time.
#include "judge/judge.h"

#include "base/alloc.h"
#include "base/file.h"
#include "base/options.h"
#include "judge/advice.h"
#include "judge/link.h"
#include "judge/score.h"
#include "report/findings.h"
#include "report/save.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FRESH_SEEDS = 1000000, MOST_UNITS = 5, SIM = 0, GPU = 1 };

// Everything about one answer. The slow units come first, so that they start first.
typedef struct {
    const Judge *judge;
    Verdict *verdict;
    bool on_gpu;
    Unit units[MOST_UNITS];
    Built builts[MOST_UNITS];
    size_t count;
    const Built *answer[2], *given[2], *suite;
} Case;

// The programs that decide a verdict, this one included.
static uint64_t hash_grader(bool on_gpu) {
    uint64_t hash = hash_file(HASH_START, "/proc/self/exe");
    for (const char *const *part =
             LIST("ws-runner", "harness.o", "libwarpsim.so", on_gpu ? "libwarpgpu.so" : NULL);
         *part; part++) {
        char *const path = build_path(*part);
        if (!is_file(path)) die("%s is not built. Run this through make", path);
        hash = hash_file(hash, path);
        free(path);
    }
    return hash;
}

Judge judge_open(JudgeSettings settings) {
    Judge judge = {.settings = settings,
                   .toolchain = toolchain_open(&settings.device, settings.cache)};
    judge.toolchain->sandbox = settings.sandbox;
    judge.toolchain->sandbox_context = settings.sandbox_context;
    judge.grounds = (Grounds){&judge.toolchain->device, settings.on_gpu, judge.toolchain->version};
    if (getentropy(&judge.fresh_seed, sizeof judge.fresh_seed))
        die("the system gives no random numbers");
    judge.fresh_seed %= FRESH_SEEDS;

    char **const setting = producer_environment(&settings.device, settings.on_gpu);
    judge.identity = hash_grader(settings.on_gpu) + settings.no_traces;
    for (char **entry = setting; *entry; entry++)
        judge.identity = hash_text(judge.identity, *entry);
    list_free(setting);
    return judge;
}

// ---- What is kept

static char *work_path(const Case *c, const char *ending) {
    return xformat("%s/%s.%s", c->judge->settings.work, c->verdict->exercise->name, ending);
}

static uint32_t choose_seed(const Case *c) {
    if (c->judge->settings.seeded) return c->judge->settings.seed;
    char *const path = work_path(c, "seed"), *const kept = file_read(path, NULL);
    char *const text = source_read(c->verdict->answer);
    char *const mark = xformat("%016" PRIx64 " ", hash_text(HASH_START, text ? text : ""));
    const bool unchanged = kept && starts_with(kept, mark);
    const uint32_t seed =
        unchanged ? (uint32_t)strtoul(kept + strlen(mark), NULL, 10) : c->judge->fresh_seed;
    if (!unchanged) {
        char *const line = xformat("%s%" PRIu32 "\n", mark, seed);
        file_write_text(path, line);
        free(line);
    }
    free(path);
    free(kept);
    free(text);
    free(mark);
    return seed;
}

// NULL if a build has no key.
static char *verdict_key(const Case *c) {
    const Verdict *const v = c->verdict;
    char *const terms = xformat("%s %" PRIu32 " %d %a %a", v->answer, v->seed, v->touched,
                                v->exercise->points, v->exercise->result_points);
    uint64_t hash = hash_file(hash_text(c->judge->identity, terms), v->exercise->starter);
    free(terms);
    for (size_t i = 0; i < c->count; i++) {
        if (!c->builts[i].key) return NULL;
        hash = hash_bytes(hash, &c->builts[i].key, sizeof c->builts[i].key);
    }
    return xformat("%016" PRIx64, hash);
}

static bool recall(const Case *c) {
    char *const key = verdict_key(c), *const path = work_path(c, "json");
    json_t *const kept = key ? json_load_file(path, 0, NULL) : NULL;
    const bool found = kept && strcmp(json_field(kept, "key"), key) == 0;
    if (found) verdict_replace(c->verdict, kept);
    json_decref(kept);
    free(key);
    free(path);
    return found;
}

static void remember(const Case *c) {
    char *const key = verdict_key(c), *const path = work_path(c, "json");
    json_t *const json = verdict_to_json(c->verdict);
    json_object_set_new(json, "key", json_string(key ? key : ""));
    save_json(path, json);
    json_decref(json);
    free(key);
    free(path);
}

// ---- Compiling

static const Built *add_unit(Case *c, Unit unit) {
    c->units[c->count] = unit;
    return &c->builts[c->count++];
}

// False if there is no answer to grade.
static bool open_case(Case *c, const Judge *judge, Verdict *verdict) {
    const Exercise *const exercise = verdict->exercise;
    *c = (Case){.judge = judge,
                .verdict = verdict,
                .on_gpu = judge->settings.on_gpu && (exercise->cuda || exercise->given)};
    if (!is_file(verdict->answer)) {
        verdict_say(&verdict->summary, "there is no file %s", exercise->file);
        return false;
    }
    verdict->touched = exercise_touched(exercise, verdict->answer);
    verdict->seed = choose_seed(c);
    for (int side = SIM; side <= (c->on_gpu ? GPU : SIM); side++) {
        c->answer[side] = side == GPU && !exercise->cuda
                              ? c->answer[SIM]
                              : add_unit(c, (Unit){.kind = UNIT_ANSWER,
                                                   .source = verdict->answer,
                                                   .name = exercise->file,
                                                   .for_gpu = side == GPU,
                                                   .alone = judge->settings.alone});
        if (exercise->given)
            c->given[side] = add_unit(c, (Unit){.kind = UNIT_GIVEN,
                                                .source = exercise->given,
                                                .name = path_base(exercise->given),
                                                .for_gpu = side == GPU});
    }
    c->suite = add_unit(
        c,
        (Unit){.kind = UNIT_SUITE, .source = exercise->suite, .name = path_base(exercise->suite)});
    return true;
}

static void refuse(Verdict *verdict, const char *check, Status status) {
    verdict->status = status;
    json_array_append_new(verdict->checks,
                          json_pack("{ss ss sb sb ss ss ss}", "name", check, "status",
                                    status_name(status), "measured", false, "expected", true,
                                    "source", "sim", "test", check, "kind", "result"));
}

static void explain_compile_error(Verdict *verdict, const Built *built) {
    Findings findings = {0};
    find_missing_library(&findings, built->log, verdict->answer);
    refuse(verdict, CHECK_COMPILES, findings.count ? STATUS_UNJUDGED : STATUS_FAIL);
    verdict_say(&verdict->compiler, "%s", built->log);
    verdict_say(&verdict->summary, "%s does not compile", verdict->exercise->file);
    if (findings.count)
        verdict_set_findings(verdict, &findings, "");
    else
        verdict_say(&verdict->advice, "%s", compile_advice(built->log));
    findings_clear(&findings);
}

// Whether the answer includes the solution, or any other file from the solution's folder.
static bool borrows_solution(const Case *c) {
    char *const folder = path_dir(c->verdict->exercise->solution);
    char *const own = path_dir(c->verdict->answer);
    char *const theirs = realpath(folder, NULL), *const ours = realpath(own, NULL);
    const bool borrows = theirs && ours && strcmp(theirs, ours) != 0 &&
                         built_reads_from(&c->units[0], c->answer[SIM], theirs);
    free(folder);
    free(own);
    free(theirs);
    free(ours);
    return borrows;
}

// Returns false, with the verdict given, if there is nothing to run.
static bool accept_builds(const Case *c) {
    Verdict *const verdict = c->verdict;
    for (size_t i = 0; i < c->count; i++) {
        if (c->builts[i].product) continue;
        if (c->units[i].kind == UNIT_ANSWER) {
            explain_compile_error(verdict, &c->builts[i]);
            return false;
        }
        refuse(verdict, "the suite " CHECK_COMPILES, STATUS_UNJUDGED);
        verdict_say(&verdict->compiler, "%s", c->builts[i].log);
        verdict_say(&verdict->summary, "%s does not compile", c->units[i].source);
        verdict_say(&verdict->advice,
                    "That file is the course's, not yours. Tell your instructor.");
        return false;
    }
    verdict_say(&verdict->compiler, "%s", c->answer[SIM]->log);
    if (!borrows_solution(c)) return true;
    refuse(verdict, "is your own work", STATUS_FAIL);
    verdict_say(&verdict->summary, "%s includes the solution", verdict->exercise->file);
    verdict_say(&verdict->advice, "Remove that #include, and write the code in your own file.");
    return false;
}

// ---- Running

// Runs on the simulator, or, given the simulator's trial, on the GPU.
static Trial run_trial(const Case *c, const Trial *sim) {
    const int side = sim ? GPU : SIM;
    return trial_run(c->judge, (TrialPlan){.suite = c->suite->product,
                                           .answer = c->answer[side]->product,
                                           .given = c->given[side] ? c->given[side]->product : NULL,
                                           .cuda = c->verdict->exercise->cuda || c->given[side],
                                           .on_gpu = side == GPU,
                                           .retry = sim && !trial_find(sim, RULING_FAIL),
                                           .few_streams = sim && trial_used_few_streams(sim),
                                           .seed = c->verdict->seed});
}

// The simulator goes first, so that nothing known to hang or to fault reaches the card.
static bool worth_the_gpu(const Trial *sim) {
    const TestRun *const failed = trial_find(sim, RULING_FAIL);
    return !sim->trouble && !(failed && failed->kind == TEST_RESULT) &&
           !trial_find(sim, RULING_FAULT) && !trial_find(sim, RULING_MISSING) &&
           !trial_find(sim, RULING_UNDEFINED);
}

static bool run_suite(const Case *c) {
    char *const trace_file = c->judge->settings.no_traces ? NULL : work_path(c, "trace");
    Evidence evidence = {.sim = run_trial(c, NULL),
                         .units = c->units,
                         .unit_count = c->count,
                         .trace_file = trace_file};
    if (c->on_gpu && worth_the_gpu(&evidence.sim)) evidence.gpu = run_trial(c, &evidence.sim);
    const bool repeatable = score_verdict(c->verdict, &evidence);
    trial_free(&evidence.sim);
    trial_free(&evidence.gpu);
    free(trace_file);
    return repeatable;
}

static bool only_measures_failed(const Verdict *verdict) {
    size_t i;
    const json_t *check;
    json_array_foreach (verdict->checks, i, check)
        if (!strcmp(json_field(check, "kind"), "result") &&
            strcmp(json_field(check, "status"), "pass") != 0)
            return false;
    return json_array_size(verdict->findings) == 0;
}

// In a kernel, printf takes registers, stack and time, which may be just what is measured.
static bool printf_may_have_failed(const Verdict *verdict) {
    const char *const finding = json_field(json_array_get(verdict->findings, 0), "kind");
    if (verdict->status != STATUS_FAIL || !verdict->exercise->cuda || !verdict->touched)
        return false;
    if (!only_measures_failed(verdict) && strcmp(finding, "hang") != 0) return false;
    char *const text = source_read(verdict->answer);
    const bool prints = text && strstr(text, "printf");
    free(text);
    return prints;
}

// Grades the same answer with its printing left out, and keeps that verdict if it is better.
static void forgive_printf(const Case *loud) {
    Verdict *const verdict = loud->verdict, quiet = verdict_new(verdict->exercise, verdict->answer);
    Judge judge = *loud->judge;
    char *const work = work_path(loud, "silent");
    judge.settings.work = work;
    judge.settings.seeded = true;
    judge.settings.seed = verdict->seed;
    Case c;
    if (open_case(&c, &judge, &quiet)) {
        for (size_t i = 0; i < c.count; i++) c.units[i].silent = c.units[i].kind == UNIT_ANSWER;
        builds_make(judge.toolchain, c.units, c.count, c.builts, judge.settings.serial);
        if (accept_builds(&c)) run_suite(&c);
        builts_free(c.builts, c.count);
    }
    if (quiet.status == STATUS_PASS || quiet.score > verdict->score) {
        verdict_say(&quiet.output, "%s", verdict->output);
        verdict_say(&quiet.compiler, "%s", verdict->compiler);
        const Verdict worse = *verdict;
        *verdict = quiet;
        quiet = worse;
    }
    verdict_free(&quiet);
    free(work);
}

static void grade(const Judge *judge, Verdict *verdict) {
    Case c;
    if (!open_case(&c, judge, verdict)) return;
    builds_make(judge->toolchain, c.units, c.count, c.builts, judge->settings.serial);
    if (!recall(&c)) {
        char *const kept = work_path(&c, "json");
        remove(kept); // its trace is about to be replaced
        free(kept);
        const bool repeatable = !accept_builds(&c) || run_suite(&c);
        if (printf_may_have_failed(verdict)) forgive_printf(&c);
        if (!verdict->touched) verdict->score = 0;
        if (repeatable) remember(&c);
    }
    builts_free(c.builts, c.count);
}

Verdict judge_answer(const Judge *judge, const Exercise *exercise, const char *answer) {
    Verdict verdict = verdict_new(exercise, answer);
    grade(judge, &verdict);
    return verdict;
}

// ---- Many at once

static bool settle_at_once(const Judge *judge, Verdict *verdict) {
    Case c;
    if (!open_case(&c, judge, verdict)) return true;
    const bool settled = builds_find(judge->toolchain, c.units, c.count, c.builts) && recall(&c);
    builts_free(c.builts, c.count);
    return settled;
}

typedef struct {
    const Judge *judge;
    Verdict *verdict;
} Job;

static int grade_in_fork(void *data) {
    const Job *const job = data;
    grade(job->judge, job->verdict);
    json_t *const json = verdict_to_json(job->verdict);
    json_dumpf(json, stdout, JSON_COMPACT);
    json_decref(json);
    return 0;
}

static size_t collect(Verdict *const *verdicts) {
    Outcome outcome = process_wait();
    json_t *const json = json_loads(outcome.out, 0, NULL);
    if (!json)
        die("grading %s was cut short.\n%s", verdicts[outcome.tag]->exercise->name, outcome.err);
    verdict_replace(verdicts[outcome.tag], json);
    json_decref(json);
    outcome_free(&outcome);
    return outcome.tag;
}

void judge_all(const Judge *judge, Verdict *const *verdicts, size_t count, Progress progress) {
    const size_t workers = judge->settings.serial ? 1 : core_count();
    bool *const done = xcalloc(count, sizeof *done);
    size_t finished = 0, running = 0, next = 0, oldest = 0;
    for (size_t i = 0; i < count; i++) finished += done[i] = settle_at_once(judge, verdicts[i]);
    for (; finished < count; finished++, running--) {
        for (; next < count && running < workers; next++) {
            if (done[next]) continue;
            process_start((Command){.function = grade_in_fork,
                                    .data = &(Job){judge, verdicts[next]},
                                    .output_bytes = FILE_MAX_BYTES,
                                    .tag = next});
            running++;
        }
        while (done[oldest]) oldest++;
        if (progress) progress(finished, count, verdicts[oldest]->exercise->name);
        done[collect(verdicts)] = true;
    }
    free(done);
}
