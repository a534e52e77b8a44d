/* Opens a source from settings, as the simulator does. */
#include "generated.h"

#include "cli/configure.h"
#include "core/memory.h"
#include "core/team.h"
#include <string.h>

static void release_settings(void *all)
{
    settings_free(all);
}

static void release_source(void *from)
{
    ((source *)from)->type->close(from);
}

opened_source open_source(hebb_traits traits, const char *assignments)
{
    const char *words[32];
    options given = {.assignments = words};
    char *rest = test_format("%s", assignments);
    while (rest && *rest && given.assignment_count < COUNT_OF(words))
        words[given.assignment_count++] = strsep(&rest, " ");

    team_set_size(1);
    hebb_error error;
    settings *all = settings_load(&given, false, &error);
    REQUIRE_OK(all, &error);
    opened_source self = {.view = {.all = test_keep_with(all, release_settings)}, .traits = traits};
    const source_type *type = settings_source(all);
    void *config = test_allocate(1, SOURCE_CONFIG_BYTES);
    REQUIRE_OK(type->configure(&self.view, &traits, config, &error), &error);
    source *from = type->open(config, &(source_context){}, &error);
    REQUIRE_OK(from, &error);
    self.from = test_keep_with(from, release_source);
    self.config = config;
    REQUIRE_OK(run_plan_read(&self.view, from, &traits, &self.plan, &error), &error);
    return self;
}

hebb_samples first_samples(const opened_source *self, stream from, size_t count)
{
    size_t n = self->from->facts.inputs, m = self->from->facts.outputs;
    double *x = test_allocate(count * n, sizeof *x), *t = test_allocate(count * m, sizeof *t);
    REQUIRE(source_draw(self->from, from, 0, count, x, t));
    return (hebb_samples){count, n, m, x, t};
}

double *dense_optimum(const source *from)
{
    const hebb_sparse *optimum = from->facts.optimum;
    REQUIRE(optimum);
    double *dense = test_allocate(from->facts.outputs * from->facts.inputs, sizeof *dense);
    for (size_t i = 0; i < from->facts.outputs; i++)
        for (size_t k = optimum->starts[i]; k < optimum->starts[i + 1]; k++)
            dense[i * from->facts.inputs + optimum->columns[k]] = optimum->values[k];
    return dense;
}
