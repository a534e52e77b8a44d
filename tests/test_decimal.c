/* Reading and writing decimal numbers, held to the C library bit for bit. */
#include "core/hash.h"
#include "core/memory.h"
#include "io/decimal.h"
#include "support/harness.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require_like_strtod(const char *number)
{
    char line[128];
    snprintf(line, sizeof line, "%s,12345678", number);
    double expected = strtod(number, nullptr), alone = NAN, in_line = NAN;
    bool read = decimal_parse(number, &alone) &&
                decimal_read(line, line + strlen(line), '.', &in_line) == line + strlen(number);
    REQUIRE_THAT(read && alone == expected && in_line == expected, "%s was read as %.17g", number,
                 in_line);
}

static double random_double(uint64_t index)
{
    uint64_t bits = hash_word(1, index);
    return ldexp((double)(int64_t)bits, (int)(hash_word(2, index) % 130) - 120);
}

TEST(numbers_are_rounded_exactly)
{
    for (uint64_t k = 0; k < 40000; k++) {
        char text[64];
        snprintf(text, sizeof text, k % 2 ? "%.*g" : "%.*e", (int)(k / 2 % 22), random_double(k));
        require_like_strtod(text);
    }
}

TEST(numbers_next_to_a_tie_are_rounded_exactly)
{
    for (uint64_t k = 0; k < 20000; k++) {
        char text[64];
        double low = random_double(k);
        snprintf(text, sizeof text, "%.18Le", ((long double)low + nextafter(low, INFINITY)) / 2);
        require_like_strtod(text);
    }
    const char *const hard[] = {"9007199254740993",
                                "1e23",
                                "4.9e-324",
                                "1e999",
                                "1e-99999999999",
                                "18446744073709551616",
                                "0.000000000000000000000000123",
                                "+.5",
                                "5."};
    for (size_t k = 0; k < COUNT_OF(hard); k++)
        require_like_strtod(hard[k]);
}

TEST(only_decimal_numbers_are_numbers)
{
    const char *const others[] = {"",     "-",   ".",   "e5",  "1e", "1e+",
                                  "0x10", "inf", "1,5", "--1", "1 "};
    double value = 0;
    for (size_t k = 0; k < COUNT_OF(others); k++)
        CHECK_THAT(!decimal_parse(others[k], &value), "'%s' was read", others[k]);
}

static void require_like_printf(double value)
{
    char quick[NUMBER_TEXT_SIZE], plain[NUMBER_TEXT_SIZE];
    size_t length = decimal_write(value, quick);
    snprintf(plain, sizeof plain, "%.17g", value);
    REQUIRE_THAT(length == strlen(plain) && !strcmp(quick, plain), "%s is not %s", quick, plain);
}

TEST(numbers_are_written_as_printf_writes_them)
{
    for (uint64_t k = 0; k < 20000; k++) {
        require_like_printf(random_double(k));
        require_like_printf(ldexp((double)k, -(int)(k % 30)));
    }
    for (int power = -6; power < 18; power++) {
        require_like_printf(pow(10, power));
        require_like_printf(nextafter(pow(10, power), 0));
    }
}
