/* Every kind of matrix product, against plain loops. */
#include "support/harness.h"
#include "support/random.h"

#include "core/activation.h"
#include "core/binary_product.h"
#include "core/matrix.h"
#include "core/sliced_product.h"
#include "core/thin_product.h"

static double entry(hebb_matrix m, size_t row, size_t column)
{
    return m.data[row * m.row_step + column * m.column_step];
}

static hebb_matrix random_view(size_t rows, size_t columns, bool transposed, unsigned seed)
{
    const double *values = random_matrix(rows, columns, seed);
    return transposed ? hebb_transposed(hebb_view(values, columns, rows, rows))
                      : hebb_view(values, rows, columns, columns);
}

static double *plain_product(const double *c, double keep, double scale, hebb_matrix a,
                             hebb_matrix b)
{
    double *result = test_allocate(a.rows * b.columns, sizeof *result);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < b.columns; j++) {
            result[i * b.columns + j] = keep * c[i * b.columns + j];
            for (size_t k = 0; k < a.columns; k++)
                result[i * b.columns + j] += scale * entry(a, i, k) * entry(b, k, j);
        }
    return result;
}

TEST(products_match_plain_loops_in_every_layout)
{
    static const size_t sizes[][3] = {{1, 1, 1},     {1, 7, 5},  {6, 1, 5},   {6, 7, 1},
                                      {9, 3, 2},     {5, 4, 4},  {3, 2, 1},   {131, 9, 259},
                                      {261, 9, 259}, {1, 16, 1}, {3, 17, 3},  {30, 5, 2},
                                      {5, 40, 8},    {7, 19, 9}, {16, 33, 16}};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
        for (unsigned layout = 0; layout < 4; layout++) {
            hebb_matrix a = random_view(sizes[s][0], sizes[s][1], layout & 1, 1);
            hebb_matrix b = random_view(sizes[s][1], sizes[s][2], layout & 2, 2);
            double *c = random_matrix(a.rows, b.columns, 3);
            const double *expected = plain_product(c, 0.5, -2, a, b);
            multiply(c, b.columns, 0.5, -2, a, b);
            CHECK_ALL_NEAR(c, expected, a.rows * b.columns, 1e-12);

            expected = plain_product(c, 0, 1, a, b);
            c[0] = NAN; /* with a keep of 0, c may hold anything */
            multiply(c, b.columns, 0, 1, a, b);
            CHECK_ALL_NEAR(c, expected, a.rows * b.columns, 1e-12);
        }
}

/* Whichever kernels OpenBLAS has chosen here. */
TEST(sliced_products_match_plain_loops_across_every_cut)
{
    static const size_t sizes[][3] = {
        {2, 1, 4}, {32, 32, 33}, {33, 31, 70}, {7, 515, 9}, {259, 125, 37}};
    for (size_t s = 0; s < COUNT_OF(sizes); s++)
        for (unsigned layout = 0; layout < 4; layout++) {
            hebb_matrix a = random_view(sizes[s][0], sizes[s][1], layout & 1, 1);
            hebb_matrix b = random_view(sizes[s][1], sizes[s][2], layout & 2, 2);
            double *c = random_matrix(a.rows, b.columns, 3);
            const double *expected = plain_product(c, 0.5, -2, a, b);
            multiply_in_slices((product){c, b.columns, 0.5, -2, a, b});
            CHECK_ALL_NEAR(c, expected, a.rows * b.columns, 1e-12);
        }
}

TEST(plain_products_match_for_every_remainder_of_a_tile)
{
    for (size_t rows = 1; rows <= 25; rows++)
        for (size_t columns = 1; columns <= 21; columns++) {
            hebb_matrix a = random_view(rows, 1 + rows * columns % 140, columns % 2, 1);
            hebb_matrix b = random_view(a.columns, columns, rows % 3 == 1, 2);
            double *c = random_matrix(rows, columns, 3);
            const double *expected = plain_product(c, 0, 2, a, b);
            multiply(c, columns, 0, 1, a, b);
            multiply(c, columns, 1, 1, a, b);
            CHECK_ALL_NEAR(c, expected, rows * columns, 1e-12);
        }
}

TEST(a_gram_matrix_is_whole_and_symmetric)
{
    for (size_t size = 1; size < 400; size = 3 * size + 1)
        for (unsigned layout = 0; layout < 2; layout++) {
            hebb_matrix a = random_view(21, size, layout, 4);
            double *c = test_allocate(size * size, sizeof *c);
            const double *expected = plain_product(c, 0, 2, hebb_transposed(a), a);
            multiply_gram(c, 0, a);
            multiply_gram(c, 1, a);
            CHECK_ALL_NEAR(c, expected, size * size, 1e-12);
        }
}

TEST(thin_products_match_plain_loops_for_every_remainder)
{
    constexpr size_t COLUMNS = THIN_PANEL;
    const double *keep = random_matrix(1, COLUMNS, 5);
    for (size_t rows = 1; rows < 4000; rows += rows < 31 ? 1 : 3000) {
        hebb_matrix a = random_view(rows,
                                    rows % 4 == 0 ? 7
                                    : rows % 2    ? 12
                                                  : 40,
                                    rows % 3 == 0, 6),
                    b = random_view(a.columns, COLUMNS, false, 7);
        double *c = random_matrix(rows, COLUMNS, 8), *expected = plain_product(c, 0, 1, a, b);
        thin_product(c, COLUMNS, a, b);
        CHECK_ALL_NEAR(c, expected, rows * COLUMNS, 1e-12);
        thin_update(c, COLUMNS, keep, a, b);
        for (size_t k = 0; k < rows * COLUMNS; k++)
            expected[k] *= 1 + keep[k % COLUMNS];
        CHECK_ALL_NEAR(c, expected, rows * COLUMNS, 1e-12);
    }
}

TEST(a_thin_triangle_matches_a_plain_loop)
{
    for (size_t rows = 1; rows <= PACKED_SPAN; rows++) {
        hebb_matrix a = random_view(rows, 2 * rows - 1, false, 1),
                    b = random_view(rows, a.columns, false, 2);
        double *c = test_allocate(rows * rows, sizeof *c);
        const double *expected = plain_product(c, 0, 1, a, hebb_transposed(b));
        thin_triangle(c, rows, a, b);
        for (size_t r = 0; r < rows; r++)
            CHECK_ALL_NEAR(c + r * rows, expected + r * rows, r + 1, 1e-12);
    }
}

TEST(copies_keep_every_entry_in_either_layout)
{
    for (size_t rows = 1; rows < 26; rows += 3)
        for (size_t columns = 1; columns < 26; columns += 5)
            for (unsigned layout = 0; layout < 2; layout++) {
                hebb_matrix from = random_view(rows, columns, layout, 3);
                size_t stride = columns + 1;
                double *to = test_allocate(rows * stride, sizeof *to);
                matrix_copy(to, stride, from);
                for (size_t k = 0; k < rows * stride; k++)
                    CHECK(to[k] ==
                          (k % stride < columns ? entry(from, k / stride, k % stride) : 0));
            }
}

static hebb_matrix binary_view(size_t count, size_t values, double off)
{
    double *x = random_binary_matrix(count, values, 0.4, 9);
    for (size_t k = 0; k < count * values; k++)
        x[k] = x[k] == 1 ? 1 : off;
    return hebb_view(x, count, values, values);
}

TEST(packed_products_match_plain_loops_for_every_remainder)
{
    for (size_t count = 1; count <= HEBB_MAX_BATCH; count += 17)
        for (int off = -1; off <= 0; off++) {
            size_t values = 1 + count % 23, columns = 1 + count % 41;
            hebb_matrix x = binary_view(count, values, off),
                        b = random_view(count, columns, false, 1);
            uint64_t *words = test_allocate(pieces(count, HEBB_WORD_BITS) * values, sizeof *words);
            double *c = random_matrix(values, columns, 2);
            const double *expected = plain_product(c, 1, 1, hebb_transposed(x), b);
            CHECK(pack_samples(words, x, off));
            add_packed(c, columns, (hebb_packed){words, values, values, off}, b);
            CHECK_ALL_NEAR(c, expected, values * columns, 1e-12);
        }
}

TEST(samples_packed_across_give_net_inputs_and_their_own_products)
{
    for (size_t inputs = 1; inputs < 200; inputs += 21)
        for (int off = -1; off <= 0; off++) {
            size_t count = 1 + inputs % PACKED_SPAN, units = 1 + inputs % 19;
            hebb_matrix x = binary_view(count, inputs, off),
                        w = random_view(inputs, units, false, 1);
            uint64_t *words = test_allocate(words_across(count, inputs), sizeof *words);
            pack_across(words, x);
            hebb_packed bits = {words, count, count, off};
            double *net = test_allocate(count * units, sizeof *net);
            const double *expected = plain_product(net, 0, 1, x, w);
            add_packed(net, units, bits, w);
            CHECK_ALL_NEAR(net, expected, count * units, 1e-12);

            double *gram = test_allocate(count * count, sizeof *gram);
            expected = plain_product(gram, 0, 1, x, hebb_transposed(x));
            packed_triangle(gram, count, bits, inputs);
            for (size_t r = 0; r < count; r++)
                CHECK_ALL_NEAR(gram + r * count, expected + r * count, r + 1, 0);
        }
}

TEST(packing_notices_one_stray_value_anywhere)
{
    constexpr size_t COUNT = 67;
    constexpr size_t VALUES = 5;
    static const double strays[] = {0.5, -1, NAN};
    uint64_t words[2 * VALUES];
    for (size_t k = 0; k < COUNT * VALUES; k++) {
        double x[COUNT * VALUES] = {};
        x[k] = strays[k % COUNT_OF(strays)];
        CHECK(!pack_samples(words, hebb_view(x, COUNT, VALUES, VALUES), 0));
    }
}

static double plain_noisy_or(const double *w, const double *x, size_t inputs)
{
    double none = 1;
    for (size_t j = 0; j < inputs; j++)
        none *= 1 - fmax(w[j], 0) * fmax(x[j], 0);
    return 1 - none;
}

TEST(noisy_or_matches_a_plain_loop_on_binary_and_graded_inputs)
{
    constexpr size_t INPUTS = 9;
    constexpr size_t COUNT = 5;
    for (size_t m = 1; m < 70; m += 8) {
        hebb_matrix w = random_view(m, INPUTS, false, 1);
        hebb_matrix x =
            m % 16 == 1 ? binary_view(COUNT, INPUTS, 0) : random_view(COUNT, INPUTS, false, 2);
        double *y = test_allocate(COUNT * m, sizeof *y);
        REQUIRE(predict(HEBB_NOISY_OR, w, x, y));
        for (size_t k = 0; k < COUNT * m; k++)
            CHECK_NEAR(y[k],
                       plain_noisy_or(w.data + k % m * INPUTS, x.data + k / m * INPUTS, INPUTS),
                       1e-14);
    }
}
