/* Axes for awkward values, and that gnuplot draws such charts without complaint. */
#include "report/chart.h"
#include "support/command.h"
#include "support/files.h"

static chart *chart_of(point_kind kind, const double *values, size_t count)
{
    chart *made = test_allocate(1, sizeof *made);
    made->x.log = made->y.log = true;
    chart_line *line = chart_add_line(made, 0x0072B2, 0, "line");
    for (; line->count < count; line->count++)
        line->points[line->count] =
            (chart_point){pow(10, (double)line->count), values[line->count], NAN, NAN, NAN, kind};
    chart_fit(made);
    return made;
}

#define CHART(kind, ...)                                                                           \
    chart_of(kind, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

TEST(a_log_axis_spans_whole_decades)
{
    const chart *falling = CHART(POINT_MEASURED, 95, 1e-3, 3e-28);
    CHECK(falling->y.log);
    CHECK_CLOSE(falling->y.low, 1e-28, 1e-12);
    CHECK_CLOSE(falling->y.high, 100, 1e-12);
}

TEST(zero_gets_room_below_the_least_value)
{
    const chart *exact = CHART(POINT_MEASURED, 10, 0.01, 0);
    CHECK(exact->y.log);
    CHECK_CLOSE(exact->y.low, 1e-3, 1e-12);
}

TEST(nothing_but_zeros_gets_no_negative_half)
{
    const chart *none = CHART(POINT_MEASURED, 0, 0);
    CHECK(!none->y.log && none->y.low > -0.1 && none->y.high > 1);
}

TEST(cropping_must_gain_several_decades)
{
    CHECK(chart_crop(CHART(POINT_MEASURED, 1, 1e-30)));
    CHECK(!chart_crop(CHART(POINT_MEASURED, 1e-29, 1, 1e-31)));
}

TEST(only_a_log_axis_cuts_an_interval_that_reaches_zero)
{
    const chart_point wide = {1, 1, -1, 3, NAN, POINT_MEASURED};
    const chart_point narrow = {1, 1, 0.5, 1.5, NAN, POINT_MEASURED};
    CHECK(chart_cuts_interval(&(scale){.log = true}, &wide));
    CHECK(!chart_cuts_interval(&(scale){.log = true}, &narrow));
    CHECK(!chart_cuts_interval(&(scale){.log = false}, &wide));
}

TEST(less_than_a_decade_is_linear)
{
    const chart *flat = CHART(POINT_MEASURED, 4.9, 4.7);
    CHECK(!flat->y.log);
    CHECK(flat->y.low > 4.6 && flat->y.low < 4.7 && flat->y.high > 4.9 && flat->y.high < 5);
}

TEST(a_runaway_does_not_squash_the_rest)
{
    chart *both = CHART(POINT_RUNAWAY, 1e8, 1e12, 1e29);
    CHECK_CLOSE(both->y.high, 1e29, 1e-12);
    both->lines[both->count++] = CHART(POINT_MEASURED, 100, 1, 0.01)->lines[0];
    both->y.log = true;
    chart_fit(both);
    CHECK_CLOSE(both->y.low, 0.01, 1e-12);
    CHECK_CLOSE(both->y.high, 1e5, 1e-12);
}

TEST(gnuplot_draws_any_values_without_complaint)
{
    const chart *charts[] = {
        CHART(POINT_MEASURED, 3),
        CHART(POINT_MEASURED, 0, 0),
        CHART(POINT_MEASURED, NAN, NAN),
        CHART(POINT_MEASURED, 1, 1 + 1e-15),
        CHART(POINT_MEASURED, 1e308, INFINITY, 5e-324),
        CHART(POINT_MEASURED, 2e-200, 1e-200),
        CHART(POINT_MEASURED, -1, 1e-3, 5),
        CHART(POINT_RUNAWAY, 1e20, 1e200),
        CHART(POINT_AT_MOST, -1e-5, -1e-7),
        CHART(POINT_DIVERGED, NAN),
    };
    hebb_error error;
    album figures = {.folder = ".", .error = &error};
    figure made;
    REQUIRE_OK(figure_begin(&made, &figures), &error);
    for (size_t k = 0; k < sizeof charts / sizeof(const chart *); k++)
        chart_draw(charts[k], &made);
    bool written = figure_end(&made, "odd");
    album_free(&figures);
    REQUIRE_OK(written, &error);
    CHECK_TEXT(REQUIRE_DONE(run_shell("gnuplot -d odd.gp")).err, "");
    CHECK_CONTAINS(read_text("odd.svg"), "</svg>");
}

TEST(a_failed_write_is_an_error)
{
    hebb_error error;
    album figures = {.folder = "absent", .error = &error};
    figure made;
    REQUIRE_OK(figure_begin(&made, &figures), &error);
    CHECK(!figure_end(&made, "lost"));
    CHECK_CONTAINS(error.message, "lost.gp");
    CHECK_EQUAL(figures.count, 0);
}
