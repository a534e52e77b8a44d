/* Whole files, text in memory, and the cells of CSV files. */
#include "io/output.h"

#include "core/memory.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const char *path, hebb_error *error)
{
    return FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static bool fill(const char *path, const char *shown, file_writer *writer, const void *context,
                 hebb_error *error)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return fail_to_write(shown, error);
    bool ok = writer(file, context, error);
    if (ok && (fflush(file) != 0 || ferror(file)))
        ok = fail_to_write(shown, error);
    if (fclose(file) != 0 && ok)
        ok = fail_to_write(shown, error);
    return ok;
}

static bool replace(const char *path, file_writer *writer, const void *context, hebb_error *error)
{
    char *draft = format_text(error, "%s.%ld.part", path, (long)getpid());
    if (!draft)
        return false;
    bool ok = fill(draft, path, writer, context, error) &&
              (rename(draft, path) == 0 || fail_to_write(path, error));
    if (!ok)
        unlink(draft);
    free(draft);
    return ok;
}

bool write_file(const char *folder, const char *name, file_writer *writer, const void *context,
                hebb_error *error)
{
    char *path = format_text(error, "%s%s%s", folder ? folder : "", folder ? "/" : "", name);
    if (!path)
        return false;
    /* A device, a pipe or a link is written through. Renaming would put a file in its place. */
    struct stat there;
    bool special = lstat(path, &there) == 0 && !S_ISREG(there.st_mode);
    bool ok =
        special ? fill(path, path, writer, context, error) : replace(path, writer, context, error);
    free(path);
    return ok;
}

static bool put_text(FILE *file, const void *text, hebb_error *)
{
    fputs(text, file);
    return true;
}

bool write_text_file(const char *folder, const char *name, const char *text, hebb_error *error)
{
    return write_file(folder, name, put_text, text, error);
}

bool write_file_or_stdout(const char *path, file_writer *writer, const void *context,
                          hebb_error *error)
{
    if (path)
        return write_file(nullptr, path, writer, context, error);
    return writer(stdout, context, error) && flush_stdout(error);
}

bool flush_stdout(hebb_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) || fail_to_write("to standard output", error);
}

bool close_text(FILE *stream, char **text)
{
    bool whole = stream && !ferror(stream);
    if (stream && fclose(stream) != 0)
        whole = false;
    if (!whole) {
        free(*text);
        *text = nullptr;
    }
    return *text != nullptr;
}

static bool is_number(const char *text)
{
    char *end;
    return isfinite(strtod(text, &end)) && end > text && !*end;
}

void write_text_cell(FILE *file, const char *text)
{
    char first = text[strspn(text, " ")];
    bool formula = first && strchr("=+-@\t\r", first) && !is_number(text);
    if (!formula && !strpbrk(text, ",;\"\t\r\n")) {
        fputs(text, file);
        return;
    }
    fputs(formula ? "\"'" : "\"", file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputc('"', file);
}
