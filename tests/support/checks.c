/* Checks that say what they saw, and count as CUnit assertions. */
#include "harness.h"
#include <CUnit/CUnit.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 4, 0))) static void record(check_site site, bool held, bool fatal,
                                                         const char *format, va_list arguments)
{
    char message[4096] = "";
    if (!held) {
        int used = snprintf(message, sizeof message, "%.1000s: ", site.text);
        vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    }
    CU_assertImplementation(held, site.line, message, site.file, "", fatal);
}

void test_pass()
{
    CU_PASS("required");
}

void test_abandon(check_site site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(site, false, true, format, arguments);
    va_end(arguments);
    abort(); /* not reached: CUnit jumps out of the test */
}

bool check_that(check_site site, bool held, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(site, held, false, format, arguments);
    va_end(arguments);
    return held;
}

static bool is_near(long double actual, long double expected, double tolerance)
{
    return actual == expected || fabsl(actual - expected) <= tolerance;
}

bool check_near(check_site site, long double actual, long double expected, double tolerance)
{
    return check_that(site, is_near(actual, expected, tolerance), "is %.17Lg, not %.17Lg within %g",
                      actual, expected, tolerance);
}

bool check_close(check_site site, double actual, double expected, double share)
{
    return check_near(site, actual, expected, isfinite(expected) ? share * fabs(expected) : 0);
}

bool check_below(check_site site, double small, double large)
{
    return check_that(site, small < large, "%.17g is not below %.17g", small, large);
}

bool check_all_near(check_site site, const double *actual, const double *expected, size_t count,
                    double tolerance)
{
    for (size_t i = 0; i < count; i++)
        if (!is_near(actual[i], expected[i], tolerance))
            return check_that(site, false, "entry %zu of %zu is %.17g, not %.17g within %g", i,
                              count, actual[i], expected[i], tolerance);
    return check_that(site, count > 0, "has no entries to compare");
}

bool check_text(check_site site, const char *actual, const char *expected)
{
    return check_that(site, actual && strcmp(actual, expected) == 0, "is \"%s\", not \"%s\"",
                      actual ? actual : "(null)", expected);
}

bool check_contains(check_site site, const char *text, const char *part, bool wanted)
{
    return check_that(site, text && (strstr(text, part) != nullptr) == wanted, "%s \"%s\" in:\n%s",
                      wanted ? "lacks" : "should not have", part, text ? text : "(null)");
}
