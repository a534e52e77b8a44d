/* What makes a run the same run: its settings, its data and its code, as lines of text. */
#ifndef CLI_IDENTITY_H
#define CLI_IDENTITY_H

#include "io/folder.h"
#include "sim/experiment.h"

typedef struct {
    char *config; /* the text of config.ini */
    char *text;   /* that, and fingerprints of the rest */
    uint64_t fingerprint;
} identity;

/* Free it either way. */
bool identity_make(identity *self, const experiment *of, hebb_error *error);
void identity_free(identity *self);

/* Marks the folder as holding this run, from its beginning. */
bool identity_stamp(const identity *self, const results_folder *folder, hebb_error *error);

typedef enum {
    HOLDS_NOTHING,
    HOLDS_UNFINISHED,
    HOLDS_FINISHED,
} holding;

/* Finds how far this run got in the folder. Refuses one that holds another, naming the difference.
 */
bool identity_check(const identity *self, const results_folder *folder, holding *found,
                    hebb_error *error);

#endif
