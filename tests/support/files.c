/* Files for tests. */
#include "files.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    REQUIRE_THAT(file, "%s: %s", path, strerror(errno));
    size_t written = fwrite(bytes, 1, size, file);
    REQUIRE(fclose(file) == 0 && written == size);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_bytes(const char *path, size_t *size)
{
    struct stat status;
    REQUIRE_THAT(stat(path, &status) == 0, "%s: %s", path, strerror(errno));
    char *bytes = test_allocate((size_t)status.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    REQUIRE_THAT(file, "%s: %s", path, strerror(errno));
    *size = fread(bytes, 1, (size_t)status.st_size, file);
    REQUIRE(fclose(file) == 0 && *size == (size_t)status.st_size);
    return bytes;
}

char *read_text(const char *path)
{
    size_t size = 0;
    return read_bytes(path, &size);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool same_files(const char *one, const char *other)
{
    size_t one_size = 0;
    size_t other_size = 0;
    const char *one_bytes = read_bytes(one, &one_size);
    const char *other_bytes = read_bytes(other, &other_size);
    return one_size == other_size && memcmp(one_bytes, other_bytes, one_size) == 0;
}
