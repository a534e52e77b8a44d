/* Inclusive ranges in decimal arithmetic. */
#include "cli/range.h"

#include "cli/value_text.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const hebb_parameter any_number = {.name = "number", .kind = HEBB_NUMBER};

/* Small enough that the difference of two fits. */
static const int64_t most_digits = INT64_MAX / 20;

typedef struct {
    int64_t digits;
    int exponent;
} decimal;

/* The shortest decimal that reads back as `number`. */
static decimal decimal_of(double number)
{
    char text[VALUE_TEXT_SIZE];
    int places = -1;
    do
        snprintf(text, sizeof text, "%.*e", ++places, number);
    while (strtod(text, nullptr) != number);

    char *point = strchr(text, '.'), *end = nullptr;
    if (point)
        memmove(point, point + 1, strlen(point));
    int64_t digits = strtoll(text, &end, 10);
    return (decimal){digits, (int)strtol(end + 1, nullptr, 10) - places};
}

static bool rescale(decimal from, int exponent, int64_t *digits)
{
    for (*digits = from.digits; from.exponent > exponent; from.exponent--) {
        if (imaxabs(*digits) > most_digits)
            return false;
        *digits *= 10;
    }
    return true;
}

static bool align(range *self, const double numbers[3])
{
    decimal first = decimal_of(numbers[0]), last = decimal_of(numbers[1]);
    decimal step = decimal_of(numbers[2]);
    self->exponent = step.exponent;
    if (first.digits && first.exponent < self->exponent)
        self->exponent = first.exponent;
    if (last.digits && last.exponent < self->exponent)
        self->exponent = last.exponent;
    return rescale(first, self->exponent, &self->first) &&
           rescale(last, self->exponent, &self->last) && rescale(step, self->exponent, &self->step);
}

static bool read_numbers(const char *text, double numbers[3], hebb_error *error)
{
    char copy[3 * VALUE_TEXT_SIZE], *rest = copy;
    if ((size_t)snprintf(copy, sizeof copy, "%s", text) >= sizeof copy)
        return REFUSE(error, "it is too long");
    size_t count = 0;
    for (; rest && count < 3; count++) {
        parameter_value value;
        if (!parameter_parse(&any_number, trim(strsep(&rest, ":")), &value, error))
            return false;
        numbers[count] = value.number;
    }
    bool whole_ends = numbers[0] == floor(numbers[0]) && numbers[1] == floor(numbers[1]);
    if (rest || (count < 3 && !whole_ends) || !isfinite(numbers[0] + numbers[1] + numbers[2]))
        return REFUSE(error, "write FIRST:LAST:STEP, as in 0:45:15");
    return true;
}

static bool check_step(const range *self, hebb_error *error)
{
    int64_t span = self->last - self->first;
    if (self->step == 0)
        return REFUSE(error, "the step cannot be 0");
    if (span != 0 && (span < 0) != (self->step < 0))
        return REFUSE(error, "the step leads away from the end; write FIRST:LAST:STEP");
    /* MATLAB's 0:15:45 would otherwise run 0 alone. */
    if (span != 0 && span / self->step == 0)
        return REFUSE(error, "the step is larger than the range; the order is FIRST:LAST:STEP");
    return true;
}

bool range_parse(range *self, const char *text, hebb_error *error)
{
    double numbers[3] = {0, 0, 1};
    if (read_numbers(text, numbers, error) &&
        (align(self, numbers) || REFUSE(error, "the step is too fine for its ends")) &&
        check_step(self, error))
        return true;
    return LOCATE(error, "the range %.60s", text);
}

uint64_t range_count(const range *self)
{
    return (uint64_t)((self->last - self->first) / self->step) + 1;
}

static void format_multiple(const range *self, int64_t digits, char text[VALUE_TEXT_SIZE])
{
    snprintf(text, VALUE_TEXT_SIZE, "%" PRId64 "e%d", digits, self->exponent);
    parameter_format(&any_number, strtod(text, nullptr), text);
}

void range_value(const range *self, uint64_t k, char text[VALUE_TEXT_SIZE])
{
    format_multiple(self, self->first + (int64_t)k * self->step, text);
}

void range_write(const range *self, FILE *to)
{
    char first[VALUE_TEXT_SIZE], last[VALUE_TEXT_SIZE], step[VALUE_TEXT_SIZE];
    format_multiple(self, self->first, first);
    format_multiple(self, self->last, last);
    format_multiple(self, self->step, step);
    fprintf(to, "%s:%s:%s", first, last, step);
}
