// The Julia set of z^2 + c. Run `juliascope --kernel FILE`, change something, and save.
//
// The GPU calls shade() once for each pixel, each on a thread of its own. It returns
//   escaped(n, norm)   the palette's colour for an orbit that left at step n with this |z|^2
//   inside()           black
//   rgb(r, g, b)       a colour of your own, each part from 0 to 1
// `real` is float, and becomes double when you zoom in.

__device__ Sample shade(Pixel pixel)
{
    real x = pixel.z.re;
    real y = pixel.z.im;

    for (int n = 0; n <= pixel.limit; n++) {
        // fma(a, b, c) is a * b + c in one instruction, rounded once. The CPU does the same,
        // so the `b` key finds no pixel that differs.
        real norm = fma(x, x, y * y);
        if (norm > pixel.escape_norm) {
            // Try: if (pixel.in_middle) printf("the middle escapes at step %d\n", n);
            return escaped(n, norm);
        }

        real next_x = fma(x, x, fma(-y, y, pixel.c.re));
        real next_y = fma(2 * x, y, pixel.c.im); // Try fabs(x) and fabs(y) here.
        x = next_x;
        y = next_y;
    }
    return inside();
}
