/* Thin products on AVX2, where OpenBLAS's copying of both matrices costs a quarter of the time. */
#ifndef CORE_THIN_AVX2_H
#define CORE_THIN_AVX2_H

#include <hebbsim/rule.h>

/* More samples than this evict each other from the nearest cache. */
constexpr size_t AVX2_SIDE = 12;

/* c <- a b, or what thin_update does if it `adds`. */
typedef struct {
    double *c;
    size_t stride;
    bool adds;
    const double *keep;
    hebb_matrix a, b;
} thin_job;

#ifdef __x86_64__
void multiply_by_avx2(const thin_job *p);
void multiply_ragged_by_avx2(const thin_job *p); /* with no `keep`, and any 4 or more columns */
#else
#define multiply_by_avx2(p) (void)(p)
#define multiply_ragged_by_avx2(p) (void)(p)
#endif

#endif
