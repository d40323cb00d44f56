// Newton's method for z^3 = 1. The colour tells which root a point goes to, and how slowly.

__device__ Complex divide(Complex a, Complex b)
{
    return complex_scale(complex_multiply(a, complex_conjugate(b)), 1 / complex_norm(b));
}

__device__ Sample shade(Pixel pixel)
{
    Complex z = pixel.point;

    for (int n = 0; n < min(pixel.limit, 200); n++) {
        Complex square = complex_multiply(z, z);
        Complex excess = complex_fma(square, z, complex_make(-1, 0));
        if (complex_norm(excess) < 1e-6F) {
            float light = expf(-0.06F * n);
            float angle = atan2f(z.im, z.re) + 0.6F;
            return rgb(light * (0.6F + 0.5F * cosf(angle)), light * (0.6F + 0.4F * cosf(angle - 2)),
                       light * (0.6F + 0.5F * cosf(angle + 2)));
        }
        z = complex_add(z, divide(excess, complex_scale(square, -3)));
    }
    return inside();
}
