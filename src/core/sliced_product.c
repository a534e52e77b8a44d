/* Cuts a product into calls so small that OpenBLAS works on them in place, close to the peak. */
#include "core/sliced_product.h"

#include "core/matrix.h"

constexpr size_t IN_PLACE_PRODUCTS = 1000000; /* OpenBLAS's limit */
constexpr size_t MOST_ROWS = 256;
constexpr size_t MOST_DEPTH = 256;
constexpr size_t WIDTH = 32;
constexpr size_t FEW_ROWS = 32;

/* OpenBLAS takes a b that lies by columns in place only if the slice is deep and has few rows.
 * Otherwise it is turned round first. */
static void multiply_slice(product p)
{
    alignas(CACHE_LINE) double turned[MOST_DEPTH * WIDTH];
    if (p.b.column_step != 1 && (p.a.rows > FEW_ROWS || p.b.rows < FEW_ROWS)) {
        size_t stride = round_up(p.b.columns, HEBB_LANES);
        matrix_copy(turned, stride, p.b);
        p.b = hebb_view(turned, p.b.rows, p.b.columns, stride);
    }
    blas_product(p);
}

static void multiply_band(product p)
{
    size_t most = smaller(MOST_DEPTH, IN_PLACE_PRODUCTS / WIDTH / p.a.rows);
    size_t depth = pieces(p.b.rows, pieces(p.b.rows, most));
    for (size_t k = 0; k < p.b.rows; k += depth)
        for (size_t column = 0; column < p.b.columns; column += WIDTH)
            multiply_slice((product){p.c + column, p.stride, k > 0 ? 1 : p.keep, p.scale,
                                     some_columns(p.a, k, depth),
                                     some_columns(some_rows(p.b, k, depth), column, WIDTH)});
}

void multiply_in_slices(product p)
{
    for (size_t row = 0; row < p.a.rows; row += MOST_ROWS)
        multiply_band((product){p.c + row * p.stride, p.stride, p.keep, p.scale,
                                some_rows(p.a, row, MOST_ROWS), p.b});
}
