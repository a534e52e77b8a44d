/* Whatever model.json holds, it is refused, or can be saved, read again and used. */
#include "core/memory.h"
#include "fuzz.h"
#include "io/output.h"
#include "io/prediction_file.h"
#include <stdlib.h>
#include <unistd.h>

static void use(const model *saved)
{
    constexpr size_t MOST = 64;
    static const double weights[MOST * MOST] = {1, -2, 3};
    double values[MOST] = {1};
    table_rows inputs = {.values = values, .rows = 1, .columns = saved->columns.count};
    FILE *nowhere = fopen("/dev/null", "w");
    hebb_error error;
    if (!nowhere || (saved->inputs <= MOST && saved->outputs <= MOST &&
                     !prediction_file_write(
                         nowhere, &(prediction_file){saved, weights, &inputs, false}, &error)))
        abort();
    fclose(nowhere);
}

void fuzz_model(const char *path)
{
    char folder[] = P_tmpdir "/hebbsim-model-XXXXXX";
    hebb_error error;
    char *source = realpath(path, nullptr);
    char *link = mkdtemp(folder) ? format_text(&error, "%s/model.json", folder) : nullptr;
    if (!source || !link || symlink(source, link) != 0)
        abort();
    model *saved = model_read(folder, &error);
    if (saved) {
        use(saved);
        bool written = unlink(link) == 0 && model_write(folder, saved, &error);
        model *again = written ? model_read(folder, &error) : nullptr;
        if (!again)
            abort();
        model_free(again);
    }
    model_free(saved);
    remove_tree(folder);
    free(link);
    free(source);
}
