// Melinda Green's Buddhabrot counts how often the orbits that escape the Mandelbrot set visit each
// pixel. So a thread no longer owns a pixel: it scatters. The buffer lasts from frame to frame, and
// in the viewer the picture grows finer as you watch.
//
// TASK: each orbit is tested, but never drawn. Follow those that escape once more, from z = 0, and
// after each of their `steps` call visit(). Then mend visit(), where two threads can lose a count.

__device__ float2 step(float2 z, float2 c)
{
    return make_float2(fmaf(z.x, z.x, fmaf(-z.y, z.y, c.x)), fmaf(2 * z.x, z.y, c.y));
}

// A number from -2 to 2 that looks random, and is the same for the same seed.
__device__ float scramble(unsigned seed)
{
    for (int round = 0; round < 3; round++)
        seed = (seed ^ seed >> 16) * 0x45d9f3bU;
    return fmaf(seed >> 8, 4.0f / (1 << 24), -2);
}

__device__ void visit(unsigned *hits, float2 z, int width, int height)
{
    int x = floorf(fmaf(z.y, height / 3, width / 2));
    int y = floorf(fmaf(z.x, height / 3, height * 2 / 3));
    if (x >= 0 && x < width && y >= 0 && y < height)
#if SOLUTION
        atomicAdd(&hits[y * width + x], 1);
#else
        hits[y * width + x] += 1;
#endif
}

__global__ void scatter(unsigned *hits, int width, int height, int frame)
{
    unsigned seed = (frame * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    float2 c = make_float2(scramble(2 * seed), scramble(2 * seed + 1));
    float2 z = make_float2(0, 0);
    int steps = 0;
    for (; steps < 500 && fmaf(z.x, z.x, __fmul_rn(z.y, z.y)) < 4; steps++)
        z = step(z, c);
    if (steps < 20 || steps == 500)
        return;

#if SOLUTION
    z = make_float2(0, 0);
    for (int again = 0; again < steps; again++) {
        z = step(z, c);
        visit(hits, z, width, height);
    }
#else
    visit(hits, z, width, height);
#endif
}

__global__ void draw(uchar4 *pixels, const unsigned *hits, int frame)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned light = 5 * hits[index] / (frame + 1);
    pixels[index] =
        make_uchar4(min(light, 255), min(light * 3 / 4, 255), min(light * 3 / 2, 255), 255);
}

//: unsigned hits[width * height];
//: scatter<<<16384, 256>>>(hits, width, height, frame);
//: draw<<<width * height / 256, 256>>>(pixels, hits, frame);
