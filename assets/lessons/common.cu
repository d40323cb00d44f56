// The steps for which the point under a pixel stays near the Julia set, from 0 to 255. Each
// rounding is written out, so that your kernel and ours get the very same numbers.
__device__ int steps_at(int x, int y, int width, int height)
{
    float re = __fdiv_rn(2.5f * (x - width / 2), height);
    float im = __fdiv_rn(2.5f * (height / 2 - y), height);
    int steps = 0;
    while (steps < 255 && fmaf(re, re, __fmul_rn(im, im)) < 4) {
        float next = fmaf(re, re, fmaf(-im, im, -0.8f));
        im = fmaf(2 * re, im, 0.156f);
        re = next;
        steps++;
    }
    return steps;
}

// A level from 0 to 255, as red, green, blue and alpha.
__device__ uchar4 colour_of(int level)
{
    return make_uchar4(min(4 * level, 255), min(2 * level, 255), min(40 + level, 255), 255);
}
