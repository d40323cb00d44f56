// What the function shade() needs.
typedef float real;

struct Complex {
    real re, im;
};

struct Pixel {
    Complex point, z, c;
    real escape_norm;
    int limit;
    bool in_middle;
};

typedef uchar4 Sample;

__device__ Sample rgb(float r, float g, float b)
{
    return make_uchar4(255 * __saturatef(r), 255 * __saturatef(g), 255 * __saturatef(b), 255);
}

__device__ Sample inside()
{
    return rgb(0, 0, 0);
}

__device__ Sample escaped(int count, real norm)
{
    float phase = 0.6F * sqrtf(fmaxf(count + 3 - log2f(log2f(fmaxf(norm, 2))), 0));
    return rgb(0.5F - 0.5F * cosf(phase), 0.5F - 0.5F * cosf(phase + 0.6F),
               0.5F - 0.5F * cosf(phase + 1.2F));
}

__device__ Complex complex_make(real re, real im)
{
    return {re, im};
}

__device__ Complex complex_add(Complex a, Complex b)
{
    return {a.re + b.re, a.im + b.im};
}

__device__ Complex complex_scale(Complex a, real factor)
{
    return {a.re * factor, a.im * factor};
}

__device__ Complex complex_conjugate(Complex a)
{
    return {a.re, -a.im};
}

__device__ Complex complex_multiply(Complex a, Complex b)
{
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

__device__ Complex complex_fma(Complex a, Complex b, Complex c)
{
    return complex_add(complex_multiply(a, b), c);
}

__device__ real complex_norm(Complex a)
{
    return a.re * a.re + a.im * a.im;
}
