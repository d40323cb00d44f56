// An orbit trap: the colour tells how near the orbit came to a ring, and when.

__device__ Sample shade(Pixel pixel)
{
    const float ring = 0.5F;
    Complex z = pixel.z;
    float nearest = 1e9F;
    int when = 0;

    for (int n = 0; n < min(pixel.limit, 300) && complex_norm(z) < 16; n++) {
        z = complex_fma(z, z, pixel.c);
        float distance = fabsf(sqrtf(complex_norm(z)) - ring) * (1 + 0.1F * n);
        if (distance < nearest) {
            nearest = distance;
            when = n;
        }
    }

    float glow = 1 / (1 + 14 * nearest);
    float hue = 0.09F * when;
    return rgb(glow * (0.6F + 0.4F * cosf(hue)), glow * (0.55F + 0.35F * cosf(hue + 1)),
               glow * (0.6F + 0.4F * cosf(hue + 2.4F)));
}
