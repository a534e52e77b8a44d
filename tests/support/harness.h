/* A thin layer over CUnit: tests that register themselves, and checks that print their values.
 *
 * Each tests/test_TOPIC.c is the suite TOPIC. Each test starts in an empty temporary folder.
 * `run-tests [SUITE | TEST | SUITE.TEST]...` runs some of them; names may hold wildcards.
 * Checks are not thread-safe. */
#ifndef SUPPORT_HARNESS_H
#define SUPPORT_HARNESS_H

#include "core/error.h"
#include <math.h>
#include <stddef.h>

#define TEST(name)                                                                                 \
    static void test_##name();                                                                     \
    __attribute__((constructor)) static void register_##name()                                     \
    {                                                                                              \
        test_register(__FILE__, #name, test_##name);                                               \
    }                                                                                              \
    static void test_##name()

typedef struct {
    const char *file;
    unsigned line;
    const char *text;
} check_site;

#define SITE(text) ((check_site){__FILE__, __LINE__, text})

/* Each is true if it held. The test goes on either way. NAN and null never pass. */
#define CHECK(condition) check_that(SITE(#condition), (condition), "is false")
#define CHECK_THAT(condition, ...) check_that(SITE(#condition), (condition), __VA_ARGS__)
#define CHECK_EQUAL(actual, expected) CHECK_NEAR(actual, expected, 0)
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
    check_near(SITE(#actual), (long double)(actual), (long double)(expected), (tolerance))
#define CHECK_CLOSE(actual, expected, share) check_close(SITE(#actual), actual, expected, share)
#define CHECK_BELOW(small, large)                                                                  \
    check_below(SITE(#small " < " #large), (double)(small), (double)(large))
#define CHECK_ALL_NEAR(actual, expected, count, tolerance)                                         \
    check_all_near(SITE(#actual), actual, expected, count, tolerance)
#define CHECK_TEXT(actual, expected) check_text(SITE(#actual), actual, expected)
#define CHECK_CONTAINS(text, part) check_contains(SITE(#text), text, part, true)
#define CHECK_LACKS(text, part) check_contains(SITE(#text), text, part, false)

/* These end the test on failure, even from inside a helper. */
#define REQUIRE(condition) REQUIRE_THAT(condition, "is false")
#define REQUIRE_THAT(condition, ...)                                                               \
    ((condition) ? test_pass() : test_abandon(SITE(#condition), __VA_ARGS__))
#define REQUIRE_OK(call, error) REQUIRE_THAT(call, "%s", (error)->message)

/* Hands over a block, to be released when the test ends, and returns it. Null ends the test. */
__attribute__((returns_nonnull)) void *test_keep(void *block);
__attribute__((returns_nonnull)) void *test_keep_with(void *block, void (*release)(void *));

/* Zeroed memory aligned to 64 bytes, and a formatted string. Both last until the test ends. */
__attribute__((returns_nonnull)) void *test_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) PRINTF_LIKE(1) char *test_format(const char *format, ...);

/* For the macros above. */
void test_register(const char *file, const char *name, void (*body)());
void test_pass();
PRINTF_LIKE(2) _Noreturn void test_abandon(check_site site, const char *format, ...);
PRINTF_LIKE(3) bool check_that(check_site site, bool held, const char *format, ...);
bool check_near(check_site site, long double actual, long double expected, double tolerance);
bool check_close(check_site site, double actual, double expected, double share);
bool check_below(check_site site, double small, double large);
bool check_all_near(check_site site, const double *actual, const double *expected, size_t count,
                    double tolerance);
bool check_text(check_site site, const char *actual, const char *expected);
bool check_contains(check_site site, const char *text, const char *part, bool wanted);

#endif
