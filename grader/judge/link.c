// Links through nvcc, so that the user's flags mean what they usually do.
#include "judge/link.h"

#include "base/alloc.h"
#include "base/file.h"
#include "base/options.h"
#include "judge/recipe.h"
#include "sim/runtime/link.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STUBS "unsupported.o"
#define DEVICE_CODE "device.o"

static void link_to(const char *folder, const char *name, const char *target) {
    char *const path = xformat("%s/%s", folder, name), *const whole = path_absolute(target);
    if (symlink(whole, path) != 0) die("cannot make a link in %s", folder);
    free(path);
    free(whole);
}

static bool is_separately_compiled(const Unit *unit) {
    for (const char *const *flag = unit->flags; *flag; flag++)
        if (starts_with(*flag, "-rdc") || starts_with(*flag, "--relocatable-device-code"))
            return !ends_with(*flag, "false");
    return false;
}

static Outcome run_in(const char *folder, const char *const *argv) {
    return process_run((Command){.argv = argv,
                                 .dir = folder,
                                 .env = LIST("LC_ALL=C", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"),
                                 .merge_output = true});
}

// The start of either link: nvcc, the objects and the user's flags. nvcc hands paths to a shell, so
// everything is reached through links with plain names.
static char **common_words(const Toolchain *toolchain, const Unit *unit, const Built *builts,
                           size_t count, const char *folder) {
    char **argv = NULL;
    list_extend(&argv, LIST(toolchain->nvcc, "-cudadevrt=none", "-Wno-deprecated-gpu-targets"));
    for (size_t i = 0; i < count; i++) {
        char *const name = xformat("%zu.o", i);
        link_to(folder, name, builts[i].product);
        list_extend(&argv, LIST(name));
        free(name);
    }
    // A real CUDA library would load and find no driver, so the simulator must not have one.
    for (const char *const *flag = unit->flags; *flag; flag++) {
        if (strcmp(*flag, "-x") == 0 && flag[1])
            flag++; // the language of the sources, which these are not
        else if (unit->for_gpu || !starts_with(*flag, "-l") || !is_cuda_name(*flag + 2))
            list_extend(&argv, LIST(*flag));
    }
    return argv;
}

static Outcome link_device_code(const Toolchain *toolchain, const Unit *unit, char **common,
                                const char *folder) {
    char **argv = NULL;
    list_extend(&argv, (const char *const *)common);
    list_extend(&argv, LIST("-dlink", "--no-compress", "-Xcompiler=-fPIC", "-o", DEVICE_CODE));
    add_target(&argv, toolchain, unit);
    const Outcome outcome = run_in(folder, (const char *const *)argv);
    list_free(argv);
    return outcome;
}

static void add_producer(char ***argv, bool for_gpu, const char *folder) {
    char *const ours = build_path("."), *const cuda = build_path("cuda/lib");
    char *const search =
        xformat("-Xlinker=--disable-new-dtags,-rpath=%s/ours,-rpath=%s/cuda", folder, folder);
    link_to(folder, "ours", ours);
    link_to(folder, "cuda", cuda);
    list_extend(argv, LIST("-o", "program", "-cudart=none", "--no-device-link", "-Lours", search,
                           "-Xlinker=--no-as-needed"));
    list_extend(argv, for_gpu ? LIST("-Lcuda", "-lwarpgpu", "-lcudart")
                              : LIST("-lwarpsim", "-Xcompiler=\"" WARPSIM_LINK_FLAG "\""));
    free(ours);
    free(cuda);
    free(search);
}

// Builds a stand-in for each CUDA function that the log calls undefined. False if there is none.
static bool make_stubs(const Toolchain *toolchain, const char *folder, const char *log) {
    static const char UNDEFINED[] = "undefined reference to `";
    char *text = xstrdup("void warpschool_unsupported(const char *);\n");
    bool any = false;
    for (const char *at = strstr(log, UNDEFINED); at; at = strstr(at, UNDEFINED)) {
        at += strlen(UNDEFINED);
        const int length = (int)strcspn(at, "'(:<@ ");
        char *const stub = xformat("void %.*s(void) { warpschool_unsupported(\"%.*s\"); }\n",
                                   length, at, length, at);
        if (at[length] == '\'' && is_cuda_name(at) && !strstr(text, stub)) {
            verdict_say(&text, "%s%s", text, stub);
            any = true;
        }
        free(stub);
    }
    char *const path = xformat("%s/unsupported.c", folder);
    file_write_text(path, text);
    free(path);
    free(text);
    if (!any) return false;
    Outcome outcome =
        run_in(folder, LIST(toolchain->cc, "-fPIC", "-c", "unsupported.c", "-o", STUBS));
    outcome_free(&outcome);
    return true;
}

// Keeps what the linker said about the user's code, without our temporary paths.
static char *tidy(const char *log, bool for_gpu) {
    char **const lines = text_split(log, "\n"), *text = xstrdup("");
    for (char **line = lines; *line; line++) {
        const char *const inside = strstr(*line, "/snapshot/"), *const ld = strstr(*line, "ld: ");
        if (strstr(*line, ": in function `") || starts_with(*line, "collect2")) continue;
        verdict_say(&text, "%s%s\n", text,
                    inside ? inside + strlen("/snapshot/")
                    : ld   ? ld + strlen("ld: ")
                           : *line);
    }
    if (strstr(log, "reference to `main'"))
        verdict_say(&text, "The program has no main function. For an exercise, use make grade.\n");
    else if (strstr(log, "undefined reference"))
        verdict_say(&text,
                    "%sName every source, as in FILE=\"a.cu b.cu\", and every library, as in "
                    "NVCCFLAGS=%s.\n",
                    text, for_gpu ? "-lcublas" : "-lpng");
    list_free(lines);
    return text;
}

static Outcome link_host_code(const Toolchain *toolchain, char ***argv, bool for_gpu,
                              const char *folder) {
    add_producer(argv, for_gpu, folder);
    Outcome outcome = run_in(folder, (const char *const *)*argv);
    if (!outcome.exit_code || for_gpu || !make_stubs(toolchain, folder, outcome.out))
        return outcome;
    outcome_free(&outcome);
    list_extend(argv, LIST(STUBS));
    return run_in(folder, (const char *const *)*argv);
}

char *link_program(const Toolchain *toolchain, const Unit *units, const Built *builts, size_t count,
                   char **log) {
    char *const folder = folder_new();
    char **argv = common_words(toolchain, units, builts, count, folder);
    Outcome outcome = {0};
    if (is_separately_compiled(units)) {
        outcome = link_device_code(toolchain, units, argv, folder);
        // Device code that launches kernels, or calls CUDA, needs the device's own runtime.
        if (outcome.exit_code &&
            (strstr(outcome.out, "to '__cuda") || strstr(outcome.out, "to 'cuda"))) {
            outcome_free(&outcome);
            list_extend(&argv, LIST("-lcudadevrt"));
            outcome = link_device_code(toolchain, units, argv, folder);
        }
        list_extend(&argv, LIST(DEVICE_CODE));
    }
    if (outcome.exit_code == 0) {
        outcome_free(&outcome);
        outcome = link_host_code(toolchain, &argv, units->for_gpu, folder);
    }
    char *const program = outcome.exit_code ? NULL : xformat("%s/program", folder);
    *log = program ? NULL : tidy(outcome.out, units->for_gpu);
    outcome_free(&outcome);
    list_free(argv);
    free(folder);
    return program;
}

char **producer_environment(const Device *device, uint32_t seed) {
    json_t *const json = device_to_json(device);
    char *const limits = json_dumps(json, JSON_COMPACT), **env = NULL;
    char *const which = xformat("WARPSCHOOL_DEVICE=%s", limits);
    char *const seeded = xformat("WARPSCHOOL_SEED=%" PRIu32, seed);
    list_extend(&env, LIST(which, seeded, "WARPSCHOOL_TRACE", "WARPSCHOOL_PROBE",
                           "WARPSCHOOL_FEW_STREAMS"));
    json_decref(json);
    free(limits);
    free(which);
    free(seeded);
    return env;
}

// The headers rename cublasCreate to cublasCreate_v2, so a version is not part of what is sought.
static int line_naming(const char *name, const char *source) {
    const char *const version = strstr(name, "_v");
    char *const text = file_read_text(source);
    const char *const at =
        text ? memmem(text, strlen(text), name, version ? (size_t)(version - name) : strlen(name))
             : NULL;
    int line = 1;
    for (const char *c = text; at && c < at; c++) line += *c == '\n';
    free(text);
    return line;
}

Finding unsupported_name(const char *name, const char *source) {
    return (Finding){.kind = FINDING_UNSUPPORTED,
                     .at.site = site_at(source, line_naming(name, source)),
                     .message = xformat("The simulator does not provide %s.", name),
                     .fix = xstrdup("Do without it, or use a real GPU and a full CUDA Toolkit.")};
}

void find_missing_library(Findings *findings, const char *log, const char *source) {
    static const char FATAL[] = "fatal error: ";
    const char *const at = strstr(log, FATAL), *const end =
                                                   at ? strstr(at, ": No such file") : NULL;
    if (!end) return;
    char *const name = xformat("%.*s", (int)(end - at - (int)strlen(FATAL)), at + strlen(FATAL));
    // The runtime's own headers are always there, so a missing cuda_*.h is a slip or the user's.
    if (is_cuda_name(name) && !starts_with(name, "cuda"))
        findings_add(findings, unsupported_name(name, source));
    free(name);
}
