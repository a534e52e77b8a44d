/* What the hot loops of the engine and of the built-in rules share. It links to nothing. */
#ifndef LOOPS_H
#define LOOPS_H

#include <hebbsim/rule.h>

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t pieces(size_t total, size_t piece)
{
    return (total + piece - 1) / piece;
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return pieces(value, multiple) * multiple;
}

static inline hebb_matrix some_rows(hebb_matrix m, size_t first, size_t most)
{
    m.data += first * m.row_step;
    m.rows = smaller(most, m.rows - first);
    return m;
}

static inline hebb_matrix some_columns(hebb_matrix m, size_t first, size_t most)
{
    return hebb_transposed(some_rows(hebb_transposed(m), first, most));
}

/* A helper that is compiled into each clone of a HEBB_VECTORISED function. */
#define INLINED __attribute__((always_inline)) static inline

/* With this GCC keeps short loops in registers even at -O2, as Clang does unasked. TIGHT_AND takes
 * more options. */
#ifdef __clang__
#define TIGHT_AND(...)
#else
#define TIGHT_AND(...)                                                                             \
    __attribute__((optimize("peel-loops", "no-tree-loop-distribute-patterns",                      \
                            "no-loop-unroll-and-jam" __VA_OPT__(, ) __VA_ARGS__)))
#endif
#define TIGHT TIGHT_AND()

/* Four doubles at any address. GCC handles wider vectors badly where the registers are narrower,
 * so loops that should use the widest run over HEBB_LANES instead. */
typedef double quad __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t quad_mask __attribute__((vector_size(32)));

#define quad_total(of) (((of)[0] + (of)[2]) + ((of)[1] + (of)[3]))

#endif
