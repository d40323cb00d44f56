/* Steps of z^2 + c, with z as one sequence of complex digits. Its square is a convolution: an FFT,
 * a square of each value, and an inverse FFT. The FFT is Bailey's four-step one, on a matrix:
 *
 *     fft_strip   the inverse FFTs of some columns, carries, and those columns' next forward FFTs
 *     fft_row     twiddles, a row's FFT, the squares, the inverse FFT, and twiddles
 *
 * So blocks exchange values only twice a step. Carries come from the next two columns, and a strip
 * transforms those too, rather than wait for its neighbour. */
#ifndef KERNELS_ORBIT_FFT_ORBIT_H
#define KERNELS_ORBIT_FFT_ORBIT_H

#include "kernels/orbit/carry.h"
#include "kernels/orbit/exchange.h"

/* ---- Before the first step ---- */

/* exp(-2 pi i turns / 2^size) */
KERNEL_FN Complex root_of_unity(int turns, int size)
{
    int nearest = turns >> (size - 1) ? turns - (1 << size) : turns;
    double angle = -6.283185307179586477 * nearest * scalar_power_of_two(-size);
    return complex_make(math_f64(cos)(angle), math_f64(sin)(angle));
}

/* Fills in one row of each matrix. The tags start as step 0's. */
KERNEL_FN void fft_prepare(const FftOrbitParams *params, const FftOrbitBuffers *buffers, int row)
{
    FftShape shape = params->shape;
    int frequency = 0;
    for (int bit = 0; bit < shape.rows; bit++)
        frequency = frequency << 1 | (row >> bit & 1);
    FOR_ITEMS(column, 1 << shape.columns) {
        int index = (row << shape.columns) + column;
        value_store(&buffers->twiddles[index],
                    root_of_unity(frequency * column, shape.rows + shape.columns));
        value_store(&buffers->to_rows[index], complex_zero());
        value_store(&buffers->to_columns[index], complex_zero());
        int half = scalar_exponent(index);
        if (index > 0 && half < int_max(shape.rows, shape.columns))
            value_store(&buffers->roots[index], root_of_unity(index - (1 << half), half + 1));
    }
}

/* ---- Rows ---- */

KERNEL_FN Quad quad_twiddle(Quad quad, const FftValue *twiddles, int stride, bool inverse)
{
    UNROLL
    for (int leg = 0; leg < 4; leg++)
        quad.at[leg] = twiddle(quad.at[leg], value_load(&twiddles[leg << stride]), inverse);
    return quad;
}

/* Its part of the step that follows `taken` of this launch's. */
KERNEL_FN void fft_row(const FftOrbitParams *params, const FftOrbitBuffers *buffers,
                       FftValue *shared, int row, int taken)
{
    unsigned step = params->start + (unsigned)taken + 1;
    Tile tile = {shared, buffers->roots, params->shape.columns, 0};
    int first = row << tile.size, stride = tile.size - 2;
    FOR_ITEMS(item, 1 << stride) {
        Quad quad =
            quad_receive(&buffers->to_rows[first + item], stride, step, &buffers->status->stalled);
        quad = quad_twiddle(quad, &buffers->twiddles[first + item], stride, false);
        quad_store(tile, item, stride, quad_butterfly(tile, item, stride, quad, false));
    }
    block_sync();
    forward_passes(tile, stride);
    FOR_ITEMS(item, 1 << stride) {
        Quad quad = quad_transform(quad_load(tile, 4 * item, 0), false);
        UNROLL
        for (int leg = 0; leg < 4; leg++)
            quad.at[leg] = complex_square(quad.at[leg]);
        quad_store(tile, 4 * item, 0, quad_transform(quad, true));
    }
    block_sync();
    inverse_passes(tile, stride);
    FOR_ITEMS(item, 1 << stride) {
        Quad quad = quad_butterfly(tile, item, stride, quad_load(tile, item, stride), true);
        quad = quad_twiddle(quad, &buffers->twiddles[first + item], stride, true);
        quad_send(&buffers->to_columns[first + item], stride, quad, step);
    }
    block_sync();
}

/* ---- Strips of columns ---- */

/* The lower half of the matrix is 0 going in and unwanted coming out. So a column's pass of the
 * longest stride is half a butterfly, and is done along with the carries. */
typedef struct {
    FftShape shape;
    int first_column;
    int own_columns;
    Tile square; /* all its columns; those past the matrix's edge wrap round */
    Tile digits; /* its own columns */
} Strip;

KERNEL_FN void strip_receive(const Strip *strip, const FftOrbitBuffers *buffers, unsigned step)
{
    Tile tile = strip->square;
    int columns = strip->shape.columns;
    FOR_ITEMS(item, 1 << (tile.size - 2)) {
        int row = 4 * (item >> tile.width), within = item & ((1 << tile.width) - 1);
        int column = (strip->first_column + within) & ((1 << columns) - 1);
        Quad quad = quad_receive(&buffers->to_columns[(row << columns) + column], columns, step,
                                 &buffers->status->stalled);
        quad_store(tile, (row << tile.width) + within, tile.width, quad_transform(quad, true));
    }
    block_sync();
    inverse_passes(tile, tile.size - 1);
}

KERNEL_FN void strip_send(const Strip *strip, const FftOrbitBuffers *buffers, unsigned step)
{
    Tile tile = strip->digits;
    int columns = strip->shape.columns;
    forward_passes(tile, tile.size - 1);
    FOR_ITEMS(item, 1 << (tile.size - 2)) {
        int row = 4 * (item >> tile.width), within = item & ((1 << tile.width) - 1);
        Quad quad = quad_load(tile, (row << tile.width) + within, tile.width);
        if (within < strip->own_columns)
            quad_send(&buffers->to_rows[(row << columns) + strip->first_column + within], columns,
                      quad_transform(quad, false), step);
    }
}

/* The digit of z^2 + c at a place in the strip's column `within`. Clears *exact if in doubt. */
KERNEL_FN Complex strip_new_digit(const Strip *strip, const FftDigit *c, int place, int within,
                                  bool *exact)
{
    Tile tile = strip->square;
    int digits = fft_digit_count(strip->shape), half = tile.size - 1;
    double scale = scalar_power_of_two(-strip->shape.rows - strip->shape.columns);
    Complex sums[CARRY_PLACES + 1];
    UNROLL
    for (int next = 0; next <= CARRY_PLACES; next++) {
        int from = (place + next) & (digits - 1);
        int index = (from >> strip->shape.columns << tile.width) + within + next;
        Complex sum = complex_fma(value_load(tile_at(tile, index + (1 << half))),
                                  complex_conjugate(tile_root(tile, index, half)),
                                  value_load(tile_at(tile, index)));
        if (next == 0)
            *exact = is_surely_whole(sum.re, scale) && is_surely_whole(sum.im, scale);
        FftDigit added = c[from];
        sums[next] = from < place ? complex_zero()
                                  : complex_make(nearest_whole(sum.re, scale) + added.re,
                                                 nearest_whole(sum.im, scale) + added.im);
    }
    return complex_make(carry_twice(sums[0].re, sums[1].re, sums[2].re),
                        carry_twice(sums[0].im, sums[1].im, sums[2].im));
}

/* Ends the last of the `taken` steps of this launch, if any, and begins the next, if any. */
KERNEL_FN void fft_strip(const FftOrbitParams *params, const FftOrbitBuffers *buffers,
                         FftValue *shared, int index, int taken)
{
    FftShape shape = params->shape;
    unsigned step = params->start + (unsigned)taken;
    int first_column = index * fft_own_columns(shape);
    Tile square = {shared, buffers->roots, shape.rows + shape.strip, shape.strip};
    Tile tile = {&shared[1 << square.size], buffers->roots, shape.rows + fft_own_width(shape),
                 fft_own_width(shape)};
    Strip strip = {shape, first_column,
                   int_min(fft_own_columns(shape), (1 << shape.columns) - first_column), square,
                   tile};
    if (taken > 0)
        strip_receive(&strip, buffers, step);
    FftDigit *z = fft_history_slot(params, buffers, step);
    int half = tile.size - 1;
    FOR_ITEMS(item, 1 << half) {
        int within = item & ((1 << tile.width) - 1);
        int place = (item >> tile.width << shape.columns) + first_column + within;
        Complex digit = complex_zero();
        if (within < strip.own_columns && taken > 0) {
            bool exact = true;
            digit = strip_new_digit(&strip, buffers->c, place, within, &exact);
            FftDigit narrow = {(float)digit.re, (float)digit.im};
            z[place] = narrow;
            if (!exact)
                atomic_lower(&buffers->status->exact, params->first_result + taken - 1);
        } else if (within < strip.own_columns) {
            digit = complex_make(z[place].re, z[place].im);
        }
        value_store(tile_at(tile, item), digit);
        value_store(tile_at(tile, item + (1 << half)),
                    twiddle(digit, tile_root(tile, item, half), false));
    }
    block_sync();
    if (taken < params->count)
        strip_send(&strip, buffers, step + 1);
    block_sync();
}

/* ---- After a launch's steps ---- */

/* Finds the leading digits of the index-th new point. `first` is in shared memory. */
KERNEL_FN void fft_result(const FftOrbitParams *params, const FftOrbitBuffers *buffers,
                          volatile int *first, int index)
{
    const FftDigit *z = fft_history_slot(params, buffers, params->start + (unsigned)index + 1);
    int digits = fft_digit_count(params->shape);
    FOR_ITEMS(item, 1)
        *first = digits;
    block_sync();
    FOR_ITEMS(place, *first) {
        if (z[place].re != 0 || z[place].im != 0)
            atomic_lower((int *)first, place);
    }
    block_sync();
    LeadingDigits *result = &buffers->results[params->first_result + index];
    FOR_ITEMS(item, LEADING_DIGITS) {
        FftDigit zero = {0, 0};
        result->digits[item] = *first + item < digits ? z[*first + item] : zero;
        result->place = *first;
    }
}

#endif
