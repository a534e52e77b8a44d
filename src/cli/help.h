/* --help, for the commands that take a word or two. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>
#include <string.h>

/* Prints `usage`, and returns true, if any argument asks for it. */
static inline bool help_was_given(int argc, char **argv, const char *usage)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            printf("Usage: %s\n", usage);
            return true;
        }
    return false;
}

#endif
