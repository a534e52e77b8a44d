/* Prints the operations a second that all threads reach on multiply-adds that touch no memory. */
#include <omp.h>
#include <stdio.h>

#ifdef __AVX512F__
#define LANES 8
#elifdef __AVX__
#define LANES 4
#else
#define LANES 2
#endif

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));

constexpr int CHAINS = 12; /* enough to hide the latency, and few enough for 16 registers */
constexpr int STEPS = 10000000;
constexpr int TRIES = 5;

static double spin(double seed)
{
    vector chains[CHAINS], total = {};
    for (int c = 0; c < CHAINS; c++)
        chains[c] = total + seed * c;
    for (int step = 0; step < STEPS; step++)
#pragma GCC unroll 12
        for (int c = 0; c < CHAINS; c++)
            chains[c] = chains[c] * 0.999 + 0.001;
    for (int c = 0; c < CHAINS; c++)
        total += chains[c];
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += total[lane];
    return sum;
}

int main()
{
    double best = 0, sum = 0;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        double start = omp_get_wtime();
#pragma omp parallel reduction(+ : sum)
        sum += spin(start);
        double seconds = omp_get_wtime() - start;
        double rate = 2.0 * LANES * CHAINS * STEPS * omp_get_max_threads() / seconds;
        best = rate > best ? rate : best;
    }
    return printf("%.0f\n", best) < 0 || !(sum > 0);
}
