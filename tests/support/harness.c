/* Collects the tests, gives each a folder and memory of its own, and runs them with CUnit. */
#include "harness.h"
#include "core/memory.h"
#include <CUnit/Basic.h>
#include <fnmatch.h>
#include <ftw.h>
#include <gsl/gsl_errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr size_t MAX_TESTS = 4096;
constexpr size_t NAME_SIZE = 256;

typedef struct {
    char suite[NAME_SIZE];
    const char *name;
    void (*body)();
} test_case;

typedef struct kept {
    void *block;
    void (*release)(void *);
    struct kept *next;
} kept;

/* Constructors and CUnit's callbacks take no context. */
static struct {
    test_case tests[MAX_TESTS];
    size_t count;
    kept *blocks;
    char folder[sizeof P_tmpdir "/hebbsim-test-XXXXXX"];
} harness;

static void ensure(bool done, const char *what)
{
    if (!done) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

void test_register(const char *file, const char *name, void (*body)())
{
    ensure(harness.count < MAX_TESTS, "too many tests");
    test_case *test = &harness.tests[harness.count++];
    const char *topic = basename(file) + strlen("test_");
    snprintf(test->suite, sizeof test->suite, "%.*s", (int)strcspn(topic, "."), topic);
    test->name = name;
    test->body = body;
}

void *test_keep_with(void *block, void (*release)(void *))
{
    if (!block)
        test_abandon(SITE("test_keep"), "was given NULL");
    kept *entry = malloc(sizeof *entry);
    ensure(entry, "malloc");
    *entry = (kept){block, release, harness.blocks};
    harness.blocks = entry;
    return block;
}

void *test_keep(void *block)
{
    return test_keep_with(block, free);
}

void *test_allocate(size_t count, size_t size)
{
    size_t bytes = round_up(larger(count * size, 1), 64);
    return memset(test_keep(aligned_alloc(64, bytes)), 0, bytes);
}

char *test_format(const char *format, ...)
{
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    ensure(vasprintf(&text, format, arguments) >= 0, "vasprintf");
    va_end(arguments);
    return test_keep(text);
}

static void set_up()
{
    snprintf(harness.folder, sizeof harness.folder, P_tmpdir "/hebbsim-test-XXXXXX");
    ensure(mkdtemp(harness.folder) && chdir(harness.folder) == 0, harness.folder);
    unsetenv("HEBBSIM_PLUGIN_PATH");
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static void tear_down()
{
    while (harness.blocks) {
        kept *entry = harness.blocks;
        harness.blocks = entry->next;
        entry->release(entry->block);
        free(entry);
    }
    CHECK(chdir("/") == 0 && nftw(harness.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0);
}

static bool is_selected(const test_case *test, char **patterns)
{
    char full[2 * NAME_SIZE];
    snprintf(full, sizeof full, "%s.%s", test->suite, test->name);
    for (char **pattern = patterns; *pattern; pattern++)
        if (fnmatch(*pattern, test->suite, 0) == 0 || fnmatch(*pattern, test->name, 0) == 0 ||
            fnmatch(*pattern, full, 0) == 0)
            return true;
    return !*patterns;
}

static void add_to_registry(const test_case *test)
{
    CU_pSuite suite = CU_get_suite(test->suite);
    if (!suite)
        suite =
            CU_add_suite_with_setup_and_teardown(test->suite, nullptr, nullptr, set_up, tear_down);
    ensure(suite && CU_add_test(suite, test->name, test->body), test->name);
}

int main(int, char **argv)
{
    gsl_set_error_handler_off();
    ensure(CU_initialize_registry() == CUE_SUCCESS, "CUnit");
    for (size_t i = 0; i < harness.count; i++)
        if (is_selected(&harness.tests[i], argv + 1))
            add_to_registry(&harness.tests[i]);

    CU_basic_set_mode(getenv("VERBOSE") ? CU_BRM_VERBOSE : CU_BRM_NORMAL);
    bool passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_tests_run() > 0 &&
                  CU_get_number_of_failure_records() == 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
