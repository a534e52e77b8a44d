/* What rules are told about the patterns: counted for a file, and expected for random ones. */
#include "sim/patterns/patterns.h"

static hebb_range binary_range(int white, double occupancy)
{
    return (hebb_range){white, 1, .mean_square = white ? 1 : occupancy, .binary = true,
                        .occupancy = occupancy};
}

/* Fills each pixel's share of black, and returns the most black pixels in one pattern. */
static size_t count_black(const patterns *self, double *shares)
{
    size_t most = 0;
    for (size_t p = 0; p < self->count; p++) {
        size_t black = 0;
        for (size_t j = 0; j < self->pixels; j++) {
            bool on = bit_at(self->from_file + p * self->words, j);
            shares[j] += on;
            black += on;
        }
        most = larger(most, black);
    }
    for (size_t j = 0; j < self->pixels; j++)
        shares[j] /= (double)self->count;
    return most;
}

/* The edge of the Marchenko-Pastur law, with a margin. Coding white as 0 adds the mean's own. */
static double random_top_eigenvalue(const patterns *self)
{
    double n = (double)self->pixels, root = 1.2 * (1 + sqrt(n / (double)self->count));
    return pow(self->white_input ? root : (root + sqrt(n)) / 2, 2);
}

void patterns_survey(patterns *self)
{
    double n = (double)self->pixels, occupancy = 0;
    double most_black = self->from_file ? (double)count_black(self, self->mean_square) : n;
    for (size_t j = 0; j < self->pixels; j++) {
        double share = self->from_file ? self->mean_square[j] : 0.5;
        occupancy += share;
        self->mean_square[j] = self->white_input ? 1 : share;
    }
    occupancy /= n;
    hebb_range input = binary_range(self->white_input, occupancy);
    double mean_norm2 = input.mean_square * n;
    self->base.facts = (hebb_source){
        .inputs = self->pixels,
        .outputs = self->pixels,
        .rows = self->count,
        .patterns = true,
        .input = input,
        .target = binary_range(self->white_target, occupancy),
        .mean_square = self->mean_square,
        .mean_norm2 = mean_norm2,
        .max_norm2 = self->white_input ? n : most_black,
        .top_eigenvalue = self->from_file ? mean_norm2 : fmin(n, random_top_eigenvalue(self)),
        .kurtosis = NAN,
    };
    /* Zero weights recall a picture of one colour: at best, the commoner. */
    self->base.baseline = self->visible ? fmin(occupancy, 1 - occupancy) : NAN;
}
