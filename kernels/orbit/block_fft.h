/* FFTs in a block's shared memory, in place, by radix 4. The forward ones (decimation in frequency)
 * leave their results in bit-reversed order, which is what the inverse ones (decimation in time)
 * take, so nothing is ever reordered. The inverse ones do not divide by the length. */
#ifndef KERNELS_ORBIT_BLOCK_FFT_H
#define KERNELS_ORBIT_BLOCK_FFT_H

#include "kernels/interface/fft_orbit.h"
#include "kernels/math/complex.h"
#include "kernels/orbit/block.h"

/* Sequences that are transformed together. Sizes are log2. */
typedef struct {
    FftValue *values;
    const FftValue *roots;
    int size;  /* of all the values */
    int width; /* so many sequences are interleaved, as the columns of a matrix are */
} Tile;

/* The values of one butterfly. */
typedef struct {
    Complex at[4];
} Quad;

KERNEL_FN Complex value_load(const FftValue *from)
{
    FftValue value = *from;
    return complex_make(value.re, value.im);
}

KERNEL_FN void value_store(FftValue *to, Complex z)
{
    FftValue value = {z.re, z.im};
    *to = value;
}

/* The index is swizzled, so that short strides too spread over all banks of shared memory. */
KERNEL_FN FftValue *tile_at(Tile tile, int index)
{
    return &tile.values[index ^ (index >> 2 & 7)];
}

/* The first index of the item-th butterfly of 2^radix values that lie 2^stride apart. */
KERNEL_FN int butterfly_start(int item, int stride, int radix)
{
    int within = item & ((1 << stride) - 1);
    return ((item - within) << radix) + within;
}

KERNEL_FN Quad quad_load(Tile tile, int start, int stride)
{
    Quad quad;
    UNROLL
    for (int leg = 0; leg < 4; leg++)
        quad.at[leg] = value_load(tile_at(tile, start + (leg << stride)));
    return quad;
}

KERNEL_FN void quad_store(Tile tile, int start, int stride, Quad quad)
{
    UNROLL
    for (int leg = 0; leg < 4; leg++)
        value_store(tile_at(tile, start + (leg << stride)), quad.at[leg]);
}

/* Multiplies by a root of unity, or undoes that. */
KERNEL_FN Complex twiddle(Complex z, Complex root, bool inverse)
{
    return complex_multiply(z, inverse ? complex_conjugate(root) : root);
}

/* The transform of length 4. */
KERNEL_FN Quad quad_transform(Quad in, bool inverse)
{
    Complex second = in.at[inverse ? 2 : 1], third = in.at[inverse ? 1 : 2];
    Complex even_sum = complex_add(in.at[0], third), odd_sum = complex_add(second, in.at[3]);
    Complex even = complex_subtract(in.at[0], third), odd = complex_subtract(second, in.at[3]);
    odd = inverse ? complex_make(-odd.im, odd.re) : complex_make(odd.im, -odd.re);
    Quad out;
    out.at[0] = complex_add(even_sum, odd_sum);
    out.at[inverse ? 2 : 1] = complex_subtract(even_sum, odd_sum);
    out.at[inverse ? 1 : 2] = complex_add(even, odd);
    out.at[3] = complex_subtract(even, odd);
    return out;
}

/* For the pair of values at `index` and 2^stride further on. */
KERNEL_FN Complex tile_root(Tile tile, int index, int stride)
{
    return value_load(&tile.roots[((1 << stride) + (index & ((1 << stride) - 1))) >> tile.width]);
}

KERNEL_FN Quad quad_butterfly(Tile tile, int start, int stride, Quad quad, bool inverse)
{
    Complex root = tile_root(tile, start, stride + 1), square = tile_root(tile, start, stride);
    quad = inverse ? quad : quad_transform(quad, false);
    quad.at[1] = twiddle(quad.at[1], square, inverse);
    quad.at[2] = twiddle(quad.at[2], root, inverse);
    quad.at[3] = twiddle(quad.at[3], complex_multiply(root, square), inverse);
    return inverse ? quad_transform(quad, true) : quad;
}

KERNEL_FN void radix_4_pass(Tile tile, int stride, bool inverse)
{
    FOR_ITEMS(item, 1 << (tile.size - 2)) {
        int start = butterfly_start(item, stride, 2);
        Quad quad = quad_load(tile, start, stride);
        quad_store(tile, start, stride, quad_butterfly(tile, start, stride, quad, inverse));
    }
    block_sync();
}

KERNEL_FN void radix_2_pass(Tile tile, int stride, bool inverse)
{
    FOR_ITEMS(item, 1 << (tile.size - 1)) {
        int start = butterfly_start(item, stride, 1);
        FftValue *first = tile_at(tile, start), *second = tile_at(tile, start + (1 << stride));
        Complex root = tile_root(tile, start, stride);
        Complex a = value_load(first), b = value_load(second);
        b = inverse ? twiddle(b, root, true) : b;
        Complex difference = complex_subtract(a, b);
        value_store(first, complex_add(a, b));
        value_store(second, inverse ? difference : twiddle(difference, root, false));
    }
    block_sync();
}

/* These take the strides from 2^(width + 2) up to but not including 2^end. The caller does the
 * others, as it brings values in and out. */
KERNEL_FN void forward_passes(Tile tile, int end)
{
    if ((end - tile.width) & 1)
        radix_2_pass(tile, --end, false);
    NO_UNROLL
    for (int stride = end - 2; stride > tile.width; stride -= 2)
        radix_4_pass(tile, stride, false);
}

KERNEL_FN void inverse_passes(Tile tile, int end)
{
    NO_UNROLL
    for (int stride = tile.width + 2; stride + 2 <= end; stride += 2)
        radix_4_pass(tile, stride, true);
    if ((end - tile.width) & 1)
        radix_2_pass(tile, end - 1, true);
}

#endif
