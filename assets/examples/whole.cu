// A whole kernel: you choose the threads, and write the pixels. The lines that start with //: are
// the host's side. Drag and zoom as ever; the Kernel panel (Tab) has the sliders.

//: float wobble = slider(0.01, 0, 0.1);
//: float glow = slider(0.03, 0.001, 0.2);
//: dim3 block(8, 16);
//: dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
//: draw<<<grid, block>>>(pixels, width, height, origin, across, down, c, time, wobble, glow);

__global__ void draw(uchar4 *pixels, int width, int height, float2 origin, float2 across,
                     float2 down, float2 c, float time, float wobble, float glow)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    float re = origin.x + x * across.x + y * down.x;
    float im = origin.y + x * across.y + y * down.y;
    c.x += wobble * __sinf(time);
    c.y += wobble * (1 - __cosf(time));
    int steps = 0;
    while (steps < 300 && re * re + im * im < 4) {
        float next = re * re - im * im + c.x;
        im = 2 * re * im + c.y;
        re = next;
        steps++;
    }

    float light = 1 - __expf(-glow * steps);
    pixels[y * width + x] = make_uchar4(255 * light * light, 220 * light, 60 + 160 * light, 255);
}
