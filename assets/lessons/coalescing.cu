// Memory is fetched in pieces of 32 bytes. If the lanes of a warp use addresses side by side, a few
// pieces serve them all; that is coalescing. If each lane is in another row, each needs its own.
//
// TASK: these kernels do little but move memory. Make threadIdx.x, which runs along a warp, run
// along a row.

__global__ void fill(float4 *field, int width)
{
#if SOLUTION
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
#else
    int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y;
#endif
    field[y * width + x] = make_float4((x ^ y) & 255, (x & y) & 255, (x | y) & 255, 255);
}

__global__ void draw(uchar4 *pixels, const float4 *field, int width)
{
#if SOLUTION
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
#else
    int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y;
#endif
    float4 value = field[y * width + x];
    pixels[y * width + x] = make_uchar4(value.x, value.y, value.z, value.w);
}

// A buffer lives on the card, and one kernel can leave results in it for the next.
//: float4 field[width * height];
#if SOLUTION
//: dim3 grid(width / 256, height);
#else
//: dim3 grid(height / 256, width);
#endif
//: fill<<<grid, 256>>>(field, width);
//: draw<<<grid, 256>>>(pixels, field, width);
