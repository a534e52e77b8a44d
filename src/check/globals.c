/* Hashes the writable segments of a loaded plugin. */
#include "check/globals.h"
#include "core/hash.h"
#include <link.h>

typedef struct {
    uintptr_t inside; /* any address in the plugin */
    uint64_t hash;
} search;

/* A sanitized plugin has forbidden gaps between its variables, which are hashed with the rest. */
__attribute__((no_sanitize_address)) static uint64_t hash_segment(uint64_t hash, uintptr_t start,
                                                                  size_t size)
{
    const unsigned char *bytes = (const unsigned char *)start; // NOLINT(performance-no-int-to-ptr)
    for (size_t i = 0; i < size; i++)
        hash = hash_word(hash, bytes[i]);
    return hash;
}

static bool holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

static int visit(struct dl_phdr_info *object, size_t, void *context)
{
    search *self = context;
    if (!holds(object, self->inside))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            self->hash =
                hash_segment(self->hash, object->dlpi_addr + segment->p_vaddr, segment->p_memsz);
    }
    return 1;
}

uint64_t globals_hash(const plugin *rule)
{
    search self = {rule->rule.gain ? (uintptr_t)rule->rule.gain : (uintptr_t)rule->rule.update, 0};
    dl_iterate_phdr(visit, &self);
    return self.hash;
}
