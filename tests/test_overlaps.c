/* The overlaps of two grids, against their invariants and against counting points. */
#include "sim/grid/overlaps.h"
#include "support/harness.h"
#include "support/random.h"

static double *dense_overlaps(grid_geometry grids)
{
    size_t n = grid_cells(grids.input), m = grid_cells(grids.output);
    double *dense = test_allocate(m * n, sizeof *dense);
    overlaps found = {};
    hebb_error error;
    REQUIRE_OK(overlaps_find(&found, &grids, &error), &error);
    bool sound = found.starts[m] <= overlaps_most(&grids);
    for (size_t i = 0; i < m; i++)
        for (size_t k = found.starts[i]; k < found.starts[i + 1]; k++) {
            sound &= found.areas[k] > 0 && found.areas[k] <= 1;
            sound &= k == found.starts[i] || found.columns[k - 1] < found.columns[k];
            dense[i * n + found.columns[k]] = found.areas[k];
        }
    CHECK(sound);
    CHECK(grids_meet(&grids) == (found.starts[m] > 0));
    overlaps_free(&found);
    return dense;
}

static double sum_of(const double *values, size_t count, size_t step)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += values[k * step];
    return sum;
}

static size_t some_side(double random)
{
    return (size_t)(5 + 4 * random);
}

static grid_geometry random_grids(unsigned seed)
{
    const double *r = random_matrix(1, 8, seed);
    return (grid_geometry){{some_side(r[0]), some_side(r[1])},
                           {some_side(r[2]), some_side(r[3])},
                           400 * r[4],
                           4 * r[5],
                           4 * r[6],
                           pow(5, r[7])};
}

TEST(the_default_grid_has_its_known_sums)
{
    const double *areas = dense_overlaps((grid_geometry){{16, 16}, {16, 16}, 30, 0.3, 0.2, 1});
    double squares = 0;
    size_t empty_rows = 0;
    for (size_t i = 0; i < 256; i++) {
        empty_rows += sum_of(areas + i * 256, 256, 1) == 0;
        for (size_t j = 0; j < 256; j++)
            squares += areas[i * 256 + j] * areas[i * 256 + j];
    }
    CHECK_NEAR(sum_of(areas, 65536, 1), 216.096440, 1e-6);
    CHECK_NEAR(squares, 95.738672, 1e-6);
    CHECK_EQUAL(empty_rows, 22);
}

TEST(cells_inside_the_other_grid_are_covered_exactly_once)
{
    for (unsigned seed = 1; seed <= 40; seed++) {
        grid_geometry wide_input = random_grids(seed), wide_output = wide_input;
        size_t n = grid_cells(wide_output.input), m = grid_cells(wide_input.output);
        size_t side = (size_t)(12 * wide_input.cell) + 9;
        wide_input.input = (grid_size){side, side + 1};
        const double *areas = dense_overlaps(wide_input);
        size_t many = grid_cells(wide_input.input);
        for (size_t i = 0; i < m; i++)
            CHECK_CLOSE(sum_of(areas + i * many, many, 1), wide_input.cell * wide_input.cell,
                        1e-12);

        side = (size_t)(24 / wide_output.cell) + 1;
        wide_output.output = (grid_size){side + 1, side};
        areas = dense_overlaps(wide_output);
        for (size_t j = 0; j < n; j++)
            CHECK_NEAR(sum_of(areas + j, grid_cells(wide_output.output), n), 1, 1e-12);
    }
}

TEST(swapping_the_grids_transposes_the_overlaps)
{
    for (unsigned seed = 1; seed <= 200; seed++) {
        grid_geometry a = random_grids(seed);
        double c = cos(a.rotation * M_PI / 180) / a.cell, s = sin(a.rotation * M_PI / 180) / a.cell;
        grid_geometry b = {a.output,
                           a.input,
                           -a.rotation,
                           -c * a.shift_x - s * a.shift_y,
                           s * a.shift_x - c * a.shift_y,
                           1 / a.cell};
        size_t n = grid_cells(a.input), m = grid_cells(a.output);
        const double *forward = dense_overlaps(a), *backward = dense_overlaps(b);
        double *turned = test_allocate(m * n, sizeof *turned);
        for (size_t k = 0; k < m * n; k++)
            turned[k] = backward[k % n * m + k / n] * a.cell * a.cell;
        CHECK_ALL_NEAR(forward, turned, m * n, 1e-11);
    }
}

TEST(areas_agree_with_counting_points)
{
    grid_geometry grids = {{4, 3}, {3, 5}, -117.5, -0.75, 0.4, 0.8};
    double counted[15 * 12] = {}, c = cos(grids.rotation * M_PI / 180);
    double s = sin(grids.rotation * M_PI / 180);
    for (size_t up = 0; up < 600; up++)
        for (size_t across = 0; across < 800; across++) {
            double x = ((double)across + 0.5) / 200 - 2 - grids.shift_x;
            double y = ((double)up + 0.5) / 200 - 1.5 - grids.shift_y;
            double column = (c * x + s * y) / 0.8 + 1.5, row = (c * y - s * x) / 0.8 + 2.5;
            if (column >= 0 && column < 3 && row >= 0 && row < 5)
                counted[((size_t)row * 3 + (size_t)column) * 12 + up / 200 * 4 + across / 200] +=
                    1.0 / 40000;
        }
    CHECK_ALL_NEAR(dense_overlaps(grids), counted, 180, 5e-4);
}

TEST(quarter_turns_are_exact_permutations)
{
    const double turns[] = {90, 450, -270, 90 + 360e9};
    for (size_t k = 0; k < 4; k++) {
        double expected[15 * 15] = {};
        for (size_t i = 0; i < 15; i++)
            expected[i * 15 + i % 3 * 5 + 4 - i / 3] = 1;
        CHECK_ALL_NEAR(dense_overlaps((grid_geometry){{5, 3}, {3, 5}, turns[k], 0, 0, 1}), expected,
                       225, 0);
    }
}

TEST(rounding_leaves_no_slivers_and_no_almost_whole_cells)
{
    const double *thirds = dense_overlaps((grid_geometry){{3, 3}, {30, 30}, 0, 0, 0, 0.1});
    size_t overlapping = 0, whole = 0;
    for (size_t k = 0; k < 8100; k++)
        overlapping += thirds[k] > 0;
    CHECK_EQUAL(overlapping, 900);

    const double *diamond = dense_overlaps((grid_geometry){{4, 4}, {1, 1}, 45, 0, 0, sqrt(8)});
    overlapping = 0;
    for (size_t k = 0; k < 16; k++) {
        overlapping += diamond[k] > 0;
        whole += diamond[k] == 1;
    }
    CHECK_EQUAL(overlapping, 12);
    CHECK_EQUAL(whole, 4);
}

TEST(grids_that_only_touch_do_not_meet)
{
    CHECK(!grids_meet(&(grid_geometry){{4, 4}, {4, 4}, 0, 4, 0, 1}));
    CHECK(grids_meet(&(grid_geometry){{4, 4}, {4, 4}, 0, 3.999, 0, 1}));
    CHECK(!grids_meet(&(grid_geometry){{4, 4}, {4, 4}, 45, 4, 4, 1}));
}
