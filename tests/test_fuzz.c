/* Replays the fuzzers' saved inputs through each reader, whole and with seeded damage.
 * A reader fails by crashing or hanging, or, under the sanitizers, by a bad access or a leak. */
#include "core/hash.h"
#include "core/memory.h"
#include "fuzz/fuzz.h"
#include "support/files.h"
#include <glob.h>
#include <string.h>

constexpr size_t MUTANTS = 60; /* of each input */
constexpr size_t MOST_EDITS = 4;
constexpr size_t LONGEST_INSERT = 24;

static const char *const awkward[] = {"\n", "\r",    "\"",  ",",    "=",  "[",
                                      "-1", "1e999", "nan", "\xff", "\\", "18446744073709551616"};

static size_t below(uint64_t *seed, size_t limit)
{
    *seed = hash_word(*seed, 1);
    return *seed % limit;
}

/* Changes a byte, drops some, cuts the rest off, or inserts. Returns the new size. */
static size_t damage(char *bytes, size_t size, uint64_t *seed)
{
    size_t at = below(seed, size + 1), kind = below(seed, 8);
    if (kind == 0)
        return at;
    if (kind <= 2) {
        bytes[at] = (char)below(seed, 256);
        return size;
    }
    if (kind <= 4) {
        size_t dropped = smaller(1 + below(seed, 8), size - at);
        memmove(bytes + at, bytes + at + dropped, size - at - dropped);
        return size - dropped;
    }
    const char *insert = awkward[below(seed, COUNT_OF(awkward))];
    size_t length = strlen(insert);
    memmove(bytes + at + length, bytes + at, size - at);
    for (size_t k = 0; k < length; k++)
        bytes[at + k] = insert[k];
    return size + length;
}

static void replay_file(const char *path, void (*reader)(const char *))
{
    size_t size = 0;
    const char *original = read_bytes(path, &size);
    char *bytes = test_allocate(size + MOST_EDITS * LONGEST_INSERT, 1);
    uint64_t seed = hash_bytes(0, original, size);
    for (size_t mutant = 0; mutant <= MUTANTS; mutant++) {
        size_t length = size;
        memcpy(bytes, original, size);
        for (size_t edits = mutant ? 1 + below(&seed, MOST_EDITS) : 0; edits > 0; edits--)
            length = damage(bytes, length, &seed);
        write_bytes("input", bytes, length);
        reader("input");
    }
}

static void replay(const char *name, void (*reader)(const char *))
{
    glob_t found;
    const char *pattern = test_format(SOURCE_DIR "/tests/fuzz/inputs/%s/*", name);
    REQUIRE_THAT(glob(pattern, 0, nullptr, &found) == 0, "nothing matches %s", pattern);
    for (size_t i = 0; i < found.gl_pathc; i++)
        replay_file(found.gl_pathv[i], reader);
    globfree(&found);
}

#define SURVIVAL_TEST(name)                                                                        \
    TEST(name##_reader_survives)                                                                   \
    {                                                                                              \
        replay(#name, fuzz_##name);                                                                \
    }

EACH_READER(SURVIVAL_TEST)
