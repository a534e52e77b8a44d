/* The readers that are fuzzed. fuzz_NAME.c reads a file as the program would, and frees all. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#define EACH_READER(DO) DO(model) DO(npy) DO(patterns) DO(settings) DO(state) DO(sweep) DO(table)

#define DECLARE_READER(name) void fuzz_##name(const char *path);
EACH_READER(DECLARE_READER)

#endif
