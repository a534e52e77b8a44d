/* The list of sources, and drawing from any of them. */
#include "sim/source.h"

#include "core/memory.h"
#include "core/team.h"

constexpr size_t LEAST_CHUNK = 16;
constexpr size_t CHUNK_DOUBLES = 1 << 21;

const source_type *const source_types[] = {&grid_source, &gaussian_source, &data_source,
                                           &patterns_source, nullptr};

size_t source_chunk(const source *self)
{
    size_t chunk = HEBB_MAX_BATCH;
    while (chunk > LEAST_CHUNK &&
           chunk * (self->facts.inputs + self->facts.outputs) > CHUNK_DOUBLES)
        chunk /= 2;
    return chunk;
}

size_t source_scratch_bytes(const source *self)
{
    return self->type->scratch_bytes ? self->type->scratch_bytes(self) : 0;
}

typedef struct {
    const source *from;
    draw_request whole;
} drawing;

static void draw_chunk(void *context, size_t index, void *scratch)
{
    const drawing *job = context;
    size_t chunk = source_chunk(job->from), skipped = index * chunk;
    draw_request part = job->whole;
    part.first += skipped;
    part.chunk = part.first / chunk;
    part.count = smaller(chunk, part.count - skipped);
    part.inputs += skipped * job->from->facts.inputs;
    if (part.targets)
        part.targets += skipped * job->from->facts.outputs;
    part.scratch = scratch;
    job->from->type->draw(job->from, &part);
}

bool source_draw(const source *self, stream from, uint64_t first, size_t count, double *inputs,
                 double *targets)
{
    drawing job = {self,
                   {from, .first = first, .count = count, .inputs = inputs, .targets = targets}};
    return team_for(pieces(count, source_chunk(self)), source_scratch_bytes(self), draw_chunk,
                    &job);
}
