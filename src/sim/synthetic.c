/* What the sources that make up their samples have in common. */
#include "sim/synthetic.h"

const measure *const synthetic_measures[] = {
    &weight_error_measure, &test_error_measure, &update_variance_measure, &separation_measure,
    &norm_measure,         &alignment_measure,  &quantization_measure,    nullptr,
};

bool choose_values(const setting *values, hebb_signal inputs, hebb_signal targets, bool *binary,
                   hebb_error *error)
{
    bool automatic = isnan(values->number);
    *binary = automatic ? wants_zero_one(inputs) || wants_zero_one(targets) : values->number != 0;
    if (*binary || (inputs != HEBB_BINARY && targets != HEBB_BINARY))
        return true;
    error_set(error, HEBB_MISTAKE,
              RULE_NEEDS " binary values, not continuous ones; use auto or binary");
    return setting_blame(values, error);
}

settings_view *view_for_targets(settings_view *view, const hebb_traits *traits,
                                settings_view *spare)
{
    *spare = *view;
    return traits->targets == HEBB_NONE ? spare : view;
}

hebb_range binary_range(double off, double occupancy)
{
    return (hebb_range){.least = off,
                        .most = 1,
                        .mean_square = off == 0 ? occupancy : 1,
                        .binary = true,
                        .occupancy = occupancy};
}

/* Laurent and Massart's tail bound for a weighted sum of squared normal values. */
double gaussian_max_norm2(double trace, double trace_of_square, double top_eigenvalue)
{
    double rarity = log(1e4);
    return trace + 2 * sqrt(rarity * trace_of_square) + 2 * rarity * top_eigenvalue;
}
