// One thread for each pixel.
__global__ void draw(uchar4 *pixels, int width, int height, float2 origin, float2 across,
                     float2 down, float2 c, int limit)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    Complex point = {origin.x + x * across.x + y * down.x, origin.y + x * across.y + y * down.y};
    Pixel pixel = {
        point, IS_JULIA ? point : Complex{0, 0}, IS_JULIA ? Complex{c.x, c.y} : point, ESCAPE_NORM,
        limit, x == width / 2 && y == height / 2};
    pixels[y * width + x] = shade(pixel);
}

//: dim3 block(8, 16);
//: dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
//: draw<<<grid, block>>>(pixels, width, height, origin, across, down, c, limit);
