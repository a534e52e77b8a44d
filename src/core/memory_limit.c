/* How much more memory the process may have, by the kernel's own accounts. */
#include "core/memory.h"
#include "core/team.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Address space that each thread maps and mostly leaves untouched: OpenBLAS's buffer, an arena of
 * malloc's, and a stack. OpenBLAS retries for ever if it cannot have its share. */
constexpr double THREAD_MAPPINGS = (128 + 64 + 8) * 1048576.0;

/* The number after `label` at the start of a line, or NAN. */
static double read_figure(const char *path, const char *label)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return NAN;
    double figure = NAN;
    size_t length = strlen(label);
    for (char line[256], *end; isnan(figure) && fgets(line, sizeof line, file);) {
        if (strncmp(line, label, length) != 0)
            continue;
        double number = strtod(line + length, &end);
        if (end > line + length)
            figure = number;
    }
    fclose(file);
    return figure;
}

static double own_bytes(const char *label)
{
    return 1024 * read_figure("/proc/self/status", label);
}

static double left_under_rlimit(__rlimit_resource_t resource, const char *usage)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur - own_bytes(usage) - THREAD_MAPPINGS * (double)team_size();
}

/* The least limit of a group and all above it. Cuts `group` short on the way. */
static double limit_along(const char *mount, char *group, const char *file)
{
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char path[PATH_MAX + 64];
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
        least = fmin(least, read_figure(path, ""));
    }
    return least;
}

static double cgroup_limit()
{
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return INFINITY;
    double least = INFINITY;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            least = fmin(least, limit_along("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                            "memory.limit_in_bytes"));
        else if (strncmp(line, "0::", 3) == 0)
            least = fmin(least, limit_along("/sys/fs/cgroup", line + 3, "memory.max"));
    }
    fclose(file);
    return least;
}

static double left_under_rlimits()
{
    return fmin(left_under_rlimit(RLIMIT_AS, "VmSize:"), left_under_rlimit(RLIMIT_DATA, "VmData:"));
}

double memory_available()
{
    /* fmin passes over a NAN, so an account that is missing sets no limit. */
    double left = fmin(INFINITY, 1024 * read_figure("/proc/meminfo", "MemAvailable:"));
    left = fmin(left, cgroup_limit() - own_bytes("VmRSS:"));
    return fmax(fmin(left, left_under_rlimits()), 0);
}

bool memory_check(double bytes, const char *what, hebb_error *error)
{
    /* A sweep asks for each of its sources, and the accounts cost more than a small one does. */
    if (bytes < 1e6)
        return true;
    double available = memory_available();
    if (bytes <= available)
        return true;
    double unit = bytes < 1e9 ? 1e6 : 1e9;
    const char *name = bytes < 1e9 ? "MB" : "GB";
    return REFUSE(error, "%s needs %.1f %s of memory, and %.1f %s is available%s", what,
                  bytes / unit, name, available / unit, name,
                  bytes > left_under_rlimits()
                      ? " under ulimit, where each thread (see -j) takes up 200 MB more"
                      : "");
}
