/* Errors and notes travel up as values. Only the command line prints them. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include <hebbsim/hebbsim.h>
#include <stdint.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

PRINTF_LIKE(3) void error_set(hebb_error *error, hebb_status status, const char *format, ...);

/* Puts "PLACE: " before the message. */
PRINTF_LIKE(2) void error_locate(hebb_error *error, const char *format, ...);

/* Each is false, as in `return REFUSE(error, "...")`. Macros, so that analysers can see that. */
#define REFUSE(error, ...) (error_set(error, HEBB_MISTAKE, __VA_ARGS__), false)
#define FAIL(error, ...) (error_set(error, HEBB_FAILURE, __VA_ARGS__), false)
#define LOCATE(error, ...) (error_locate(error, __VA_ARGS__), false)

/* A source knows what a rule needs, but not its name. A message with these words is given that. */
#define RULE_NEEDS "the rule needs"

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Things that the user should hear, though the run goes on. Start from {}. */
typedef struct {
    char **lines;
    size_t count;
} notes;

/* Adds a line, unless it is there already. */
PRINTF_LIKE(2) void notes_add(notes *list, const char *format, ...);
void notes_free(notes *list);

#endif
