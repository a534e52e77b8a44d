/* Rounds results for a reader, and leaves out those that say nothing. */
#include "report/shown.h"

#include <math.h>
#include <stdio.h>

shown_number show_number(double value, int digits)
{
    shown_number shown = {""};
    if (fabs(value) >= pow(10, digits - 1) && fabs(value) < 1e6)
        snprintf(shown.text, sizeof shown.text, "%.0f", value);
    else if (isfinite(value))
        snprintf(shown.text, sizeof shown.text, "%.*g", digits, value);
    return shown;
}

/* At the end of a converged curve there is only rounding. */
shown_number show_slope(const findings *found)
{
    shown_number shown = {""};
    double slope = fabs(found->slope) < 0.005 ? 0 : found->slope; /* never -0.00 */
    if (isfinite(slope) && found->verdict != CONVERGED)
        snprintf(shown.text, sizeof shown.text, "%.2f", slope);
    return shown;
}

const char *show_verdict(const series *of, const findings *found)
{
    return found->verdict != UNDETERMINED || curve_matters(of) ? verdict_names[found->verdict] : "";
}
