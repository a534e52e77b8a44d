/* Files for tests. Any failure ends the test, and what is returned lasts until the test ends. */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include "harness.h"

void write_text(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t size);

/* Both end what they return with a zero byte. */
char *read_text(const char *path);
char *read_bytes(const char *path, size_t *size);

bool file_exists(const char *path);
bool same_files(const char *one, const char *other);

#endif
