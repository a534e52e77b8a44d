/* The interface for learning rules. This header is all that a plugin needs.
 *
 * A plugin defines one constant, `hebb_plugin`, with a name and one of two update functions:
 *
 *   gain    for any rule of the form  w_i <- keep_i w_i + gain_i g(x).  The rule gives the two
 *           numbers, and the engine runs it exactly online, as matrix products.
 *   update  for the rest. The rule is handed weights and a batch of samples, and updates them.
 *
 * Every other field is optional, and zero or NULL gives the usual behaviour.
 *
 * The engine owns all memory, threads and random numbers. Any callback may run on any thread, and
 * beside other calls of itself, so a rule keeps no mutable globals. Pointers live until the
 * callback returns. State starts as zero bytes and holds no pointers: saving it is a byte copy. */
#ifndef HEBBSIM_RULE_H
#define HEBBSIM_RULE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HEBB_ABI = 1,
    HEBB_MAX_PARAMETERS = 16,
    HEBB_MAX_BATCH = 256,   /* the most samples in a hebb_batch */
    HEBB_LANES = 8,         /* doubles in the widest vector, and in a cache line */
    HEBB_WORD_BITS = 64,    /* samples in a word of hebb_packed */
    HEBB_LEAST_PACKED = 48, /* values, below which add_packed gains nothing */
};

/* Put before a hot function to compile it for AVX-512, AVX2 and plain processors alike. */
#if defined(HEBB_NO_AVX512) /* for comparisons on AVX2 alone */
#define HEBB_VECTORISED __attribute__((target_clones("avx2", "default")))
#elif defined(__x86_64__) && defined(__GLIBC__)
#define HEBB_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define HEBB_VECTORISED
#endif

/* Parameters */

typedef enum {
    HEBB_NUMBER,
    HEBB_COUNT,   /* a whole number */
    HEBB_BOOLEAN, /* read as 0 or 1 */
    HEBB_CHOICE,  /* one of `words`, read as its position from 0 */
    HEBB_SHAPE,   /* this kind and those below serve the host's own settings only */
    HEBB_TEXT,
    HEBB_PATH,
} hebb_kind;

/* A row of the table that drives parsing, checking, help and config.ini. */
typedef struct {
    const char *name; /* lower case; NULL ends the table */
    hebb_kind kind;
    const char *preset; /* the default, as a user would type it; "auto" is read as NAN */
    double low, high;   /* the range, ends included; both 0 for any finite number */
    bool above, below;  /* leave out the low end, the high end */
    const char *words;  /* "one, two": the choices, or words that a number reads as -1, -2 */
    const char *help;   /* one line */
} hebb_parameter;

/* Declarations */

typedef enum {
    HEBB_LINEAR,
    HEBB_STEP, /* 1 where the net input is at least 0, else 0 */
    HEBB_SIGN, /* 1 where the net input is at least 0, else -1 */
    HEBB_TANH,
    HEBB_NOISY_OR, /* 1 - prod_j (1 - w_ij x_j), with each w held in [0, 1] */
} hebb_activation;

/* What a rule wants its inputs or its targets to be. */
typedef enum {
    HEBB_ANY,      /* any numbers; the grid and patterns code binary values as -1 and +1 */
    HEBB_ZERO_ONE, /* 0 and 1 from the grid and patterns; numbers in a file as they are */
    HEBB_BINARY,   /* only 0 and 1; a file of -1 and +1 is recoded, and any other refused */
    HEBB_NONE,     /* targets only: the rule uses none */
} hebb_signal;

typedef enum {
    HEBB_START_ZERO,
    HEBB_START_RANDOM,  /* rows in random directions, of length hebb_setup.start_length */
    HEBB_START_SAMPLES, /* each row is a training input */
    HEBB_START_UNUSED,  /* the weights come from sums alone, so run.initial_weights has no effect */
} hebb_start;

/* What a rule without targets should find. It chooses the measure. */
typedef enum {
    HEBB_GOAL_NONE,
    HEBB_GOAL_TOP_COMPONENT, /* every row turns to the first principal component */
    HEBB_GOAL_COMPONENTS,    /* row i turns to component i */
    HEBB_GOAL_CLUSTERS,      /* the rows spread over the inputs */
} hebb_goal;

typedef struct {
    hebb_activation activation;
    hebb_signal inputs, targets;
    hebb_start start;
    hebb_goal goal;
    bool no_rate;     /* takes no step size; otherwise the host adds `rate` and `anneal` */
    bool one_pass;    /* made to see each row of a file once */
    bool any_order;   /* the result does not depend on the order of the samples */
    bool ignores_net; /* `gain` reads neither net nor norm2, so the engine need not find them */
    bool coupled;     /* `update` needs all units at once, so the engine may not split them */
    unsigned unused;  /* bit k is set if parameter k has no effect; for `adjust` to set */
} hebb_traits;

/* The source of samples, as the rule will see them */

/* Row i has values[k] in columns[k], for k from starts[i] up to starts[i + 1]. */
typedef struct {
    const size_t *starts;
    const uint32_t *columns; /* ascending in each row */
    const double *values;
} hebb_sparse;

typedef struct {
    double least, most; /* bounds on every value; infinite if there are none */
    double mean_square; /* over all values */
    bool binary;        /* every value is `least` or `most`, and means off or on */
    double occupancy;   /* if binary, the share of values that are on */
} hebb_range;

typedef struct {
    size_t inputs, outputs;
    uint64_t samples; /* in a trial; 0 if not known */
    uint64_t rows;    /* in one pass over a file or patterns; 0 if samples never repeat */
    bool patterns;    /* each target is its own input, and the network is a memory */
    hebb_range input, target;
    const double *mean_square;  /* of each input: nominal for generators, measured on files */
    double mean_norm2;          /* the mean of x'x */
    double max_norm2;           /* the largest x'x; if it has no bound, one seldom passed */
    double top_eigenvalue;      /* of the mean of x x', or a bound from above */
    double least_eigenvalue;    /* the same from below; 0 if not known */
    bool independent;           /* inputs are known to be independent and alike */
    double kurtosis;            /* of independent continuous inputs */
    double noise;               /* the standard deviation added to targets; NAN if not known */
    const hebb_sparse *optimum; /* the weights to be found, or NULL */
    uint64_t checkpoints;       /* how often a trial's weights are read; 0 if not known */
} hebb_source;

/* A rule's settings for one source. */
typedef struct {
    const hebb_source *source;
    double parameters[HEBB_MAX_PARAMETERS]; /* in the order of the table */
    double rate, anneal; /* sample t uses rate / (1 + t / anneal); anneal is INFINITY when off */
    double start_length; /* of random starting rows; 1 unless `prepare` changes it */
} hebb_setup;

/* The memory that a rule wants. All of it is aligned to 64 bytes. */
typedef struct {
    size_t unit_state;   /* doubles of state for each unit */
    size_t shared_state; /* bytes of state common to all units */
    size_t digest;       /* bytes that `digest` may fill for each batch */
    size_t scratch;      /* bytes of working space for one call of `digest` or `update` */
    size_t read_scratch; /* the same for `read` */
    size_t panel_units;  /* the most units that one call of `update` gets; 32 if left 0 */
    bool by_input;       /* hand `update` its weights input by input; see hebb_panel */
} hebb_memory;

/* Services of the host */

/* A read-only view: entry (r, c) is data[r * row_step + c * column_step], and one step is 1. */
typedef struct {
    const double *data;
    size_t rows, columns, row_step, column_step;
} hebb_matrix;

static inline hebb_matrix hebb_view(const double *data, size_t rows, size_t columns, size_t stride)
{
    return (hebb_matrix){data, rows, columns, stride, 1};
}

static inline hebb_matrix hebb_transposed(hebb_matrix m)
{
    return (hebb_matrix){m.data, m.columns, m.rows, m.column_step, m.row_step};
}

/* Binary samples, each of `values` numbers that are 1 or `off`. Number j of sample s is 1 if
 * words[s / HEBB_WORD_BITS * stride + j] has bit s % HEBB_WORD_BITS set. */
typedef struct {
    const uint64_t *words;
    size_t values, stride;
    double off;
} hebb_packed;

/* The first two use idle threads, if there are any. Results never depend on how many there were. */
typedef struct {
    /* c <- keep c + scale a b, where the rows of c are `stride` apart. */
    void (*multiply)(double *c, size_t stride, double keep, double scale, hebb_matrix a,
                     hebb_matrix b);
    /* Calls task(context, i, scratch) for each i below `count`, in any order. */
    bool (*for_each)(size_t count, size_t scratch_bytes, void (*task)(void *, size_t, void *),
                     void *context);
    /* Fills the words for these samples, a row each, with a stride of samples.columns. Returns
     * whether every number was 1 or `off`. */
    bool (*pack)(uint64_t *words, hebb_matrix samples, double off);
    /* c <- c + a' b, where b lies by rows, one for each sample. With 64 values or more, this takes
     * a third of the time of `multiply`. */
    void (*add_packed)(double *c, size_t stride, hebb_packed a, hebb_matrix b);
    /* c <- keep c + a' a on and below the diagonal, at half the cost. The rest of c may change. */
    void (*multiply_lower)(double *c, size_t stride, double keep, hebb_matrix a);
} hebb_host;

/* The first form: one sample, and some of the units */

typedef struct {
    size_t units;
    const double *net;    /* w_i . x for each unit, with the weights as they stand */
    const double *target; /* for each unit; NULL for a rule that uses none */
    double *state;        /* value k of unit i is state[k * units + i] */
    double rate;          /* the step for this sample, annealed */
    double norm2;         /* x'x; not computed for a rule that ignores the net input */
    const double *parameters;
} hebb_step;

/* The second form: a batch of samples, and a panel of units */

typedef struct {
    const hebb_setup *setup;
    const hebb_host *host;
    uint64_t seen;         /* samples before this batch */
    size_t count;          /* from 1 to HEBB_MAX_BATCH */
    const double *inputs;  /* count rows of source->inputs */
    const double *targets; /* count rows of source->outputs, or NULL */
    const double *rates;   /* the step for each sample */
    void *shared_state;    /* for `digest` only: it may be batches ahead of `update` */
    void *digest;          /* written by `digest`, read by `update` */
    void *scratch;
} hebb_batch;

typedef struct {
    size_t first, units; /* these are units first to first + units - 1 */
    /* Weight j of the panel's unit i is weights[i * stride + j], or weights[j * stride + i] if
     * by_input. Then stride is a multiple of HEBB_LANES, and the spare units must stay 0. */
    double *weights;
    size_t stride;
    double *state; /* unit_state doubles for each unit, laid out as the rule likes */
} hebb_panel;

typedef struct {
    const hebb_setup *setup;
    const hebb_host *host;
    uint64_t seen;            /* may be 0 */
    double *weights;          /* outputs by inputs: a copy of the stored ones, to change in place */
    const double *unit_state; /* every panel's, in order: a panel's starts at first * unit_state */
    const void *shared_state;
    void *scratch;
} hebb_reading;

/* The two parts of the expected weight error. */
typedef struct {
    double bias2, variance;
} hebb_theory;

typedef struct {
    uint32_t abi, size; /* filled by HEBB_RULE */
    const char *name;   /* lower-case letters, digits and underscores; also its settings section */
    const char *summary, *formula, *citation; /* one line each */
    const hebb_parameter *parameters;
    hebb_traits traits;

    /* Sets gain[i] for each unit, and keep[i] if it is not 1. */
    void (*gain)(const hebb_step *step, double *gain, double *keep);

    /* Presents the batch's samples to the panel, in order. */
    void (*update)(const hebb_batch *batch, const hebb_panel *panel);

    /* Work on a batch that is the same for all units, done before they see it. Batches come in
     * order if there is shared state. With `gain`, the digest is g(x): count rows of inputs. */
    void (*digest)(const hebb_batch *batch);

    /* Turns sums into weights when they are read. Returns how many the samples left undetermined.
     */
    size_t (*read)(const hebb_reading *reading);

    /* Changes the traits that depend on the parameters, before a source is chosen. */
    void (*adjust)(const double *parameters, hebb_traits *traits);

    /* Replaces each NAN, which stands for "auto", and returns NULL; or returns why the source or
     * the parameters will not do. A rate or anneal left NAN gets one that suits the delta rule. */
    const char *(*prepare)(hebb_setup *setup);

    hebb_memory (*memory)(const hebb_setup *setup);

    /* The rate past which the rule diverges on this source, or NAN. */
    double (*stable_rate)(const hebb_setup *setup);

    /* Fills theory[k] for samples[k], which ascend, given zero starting weights and a known
     * optimum. Returns false where the rule's theory does not hold. */
    bool (*theory)(const hebb_setup *setup, size_t count, const uint64_t *samples,
                   hebb_theory *theory);
} hebb_rule;

/* Opens the initialiser:  const hebb_rule hebb_plugin = {HEBB_RULE, .name = "mine", ...}; */
#define HEBB_RULE .abi = HEBB_ABI, .size = sizeof(hebb_rule)

__attribute__((visibility("default"))) extern const hebb_rule hebb_plugin;

#endif
