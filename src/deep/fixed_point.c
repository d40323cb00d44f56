#include "deep/fixed_point.h"

#include "deep/conversion.h"

enum {
    MIN_ENGINE_BITS =
        1536, /* with fewer, changing to an engine's digits costs more than it saves */
    ENGINE_GUARD_BITS = 10,
    ROW_LIMBS = 12,
    /* The sizes for which a short product (multiply_upper) pays. Below, it saves nothing; above,
     * GMP's splitting methods save more. */
    MIN_SHORT_LIMBS = 20,
    MAX_SHORT_LIMBS = 96,
};

static long whole_limbs(long bits)
{
    return (bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS * GMP_NUMB_BITS;
}

static bool is_whole(const Point *point)
{
    return point->re.exponent >= 0 && point->im.exponent >= 0;
}

static long bits_needed(const FixedOrbit *orbit, long bits)
{
    return whole_limbs(orbit->whole ? 1 : bits);
}

void fixed_begin(FixedOrbit *orbit, const Point *start, const Point *c, long bits)
{
    *orbit = (FixedOrbit){.exact_c = c, .whole = is_whole(c)};
    mpz_inits(orbit->z.re, orbit->z.im, orbit->c.re, orbit->c.im, orbit->mark.re, orbit->mark.im,
              orbit->sum, orbit->difference, orbit->product, NULL);
    if (start)
        fixed_start_at(orbit, start, bits);
}

void fixed_start_at(FixedOrbit *orbit, const Point *start, long bits)
{
    orbit->whole = orbit->whole && is_whole(start);
    fixed_from_point(&orbit->z, start, bits_needed(orbit, bits), orbit->progress);
}

void fixed_end(FixedOrbit *orbit)
{
    engines_close(&orbit->squarers);
    mpz_clears(orbit->z.re, orbit->z.im, orbit->c.re, orbit->c.im, orbit->mark.re, orbit->mark.im,
               orbit->sum, orbit->difference, orbit->product, NULL);
}

/* to = from * 2^shift */
static void rescale(mpz_t to, const mpz_t from, long shift)
{
    if (shift >= 0)
        mpz_mul_2exp(to, from, (mp_bitcnt_t)shift);
    else
        mpz_tdiv_q_2exp(to, from, (mp_bitcnt_t)-shift);
}

static void add_upper_limbs(mpz_t to, const mpz_t constant, long dropped_limbs)
{
    long kept = (long)mpz_size(constant) - dropped_limbs;
    if (kept <= 0)
        return;
    mpz_t upper;
    mpz_roinit_n(upper, mpz_limbs_read(constant) + dropped_limbs, kept * mpz_sgn(constant));
    mpz_add(to, to, upper);
}

/* A short product (Mulders): a b without the partial products that fall well below the dropped
 * limbs, which is about half the work. */
static void multiply_upper(mpz_t product, const mpz_t a, const mpz_t b, long dropped_limbs)
{
    long a_size = (long)mpz_size(a);
    long b_size = (long)mpz_size(b);
    long size = a_size + b_size;
    if (dropped_limbs < MIN_SHORT_LIMBS || a_size > MAX_SHORT_LIMBS || b_size == 0) {
        mpz_mul(product, a, b);
        return;
    }
    mp_limb_t *sum = mpz_limbs_write(product, size);
    mpn_zero(sum, size);
    for (long first = 0; first < b_size; first += ROW_LIMBS) {
        long rows = b_size - first < ROW_LIMBS ? b_size - first : ROW_LIMBS;
        long skipped = dropped_limbs - 1 - first - rows;
        skipped = skipped > 0 ? skipped : 0;
        long kept = a_size - skipped;
        if (kept <= 0)
            continue;
        mp_limb_t row[MAX_SHORT_LIMBS + ROW_LIMBS];
        const mp_limb_t *upper = mpz_limbs_read(a) + skipped;
        if (kept >= rows)
            mpn_mul(row, upper, kept, mpz_limbs_read(b) + first, rows);
        else
            mpn_mul(row, mpz_limbs_read(b) + first, rows, upper, kept);
        /* No carry: the sum so far is at most a times b's lower limbs. */
        mpn_add_n(sum + first + skipped, sum + first + skipped, row, kept + rows);
    }
    mpz_limbs_finish(product, size * mpz_sgn(a) * mpz_sgn(b));
}

/* An engine would not pass over the zeros of a z that is near 0, as GMP does. */
static bool suits_engine(const FixedPoint *z, long bits)
{
    if (bits < MIN_ENGINE_BITS)
        return false;
    long length = fixed_length(z);
    return 2 * length > bits && length - z->bits <= RANGE_EXPONENT;
}

static bool square_by_engine(FixedOrbit *orbit, FixedPoint *z, long bits)
{
    long working = bits + ENGINE_GUARD_BITS;
    Workspace *workspace =
        suits_engine(z, bits) ? engines_load(&orbit->squarers, z, NULL, working) : NULL;
    LeadingPoint leading;
    if (!workspace || !orbit->squarers.choice.engine->step(workspace, working, &leading))
        return false;
    workspace_read(workspace, z, bits + 1);
    rescale(z->re, z->re, bits - z->bits);
    rescale(z->im, z->im, bits - z->bits);
    z->bits = bits;
    return true;
}

/* Two multiplications: the real part is (re + im)(re - im). */
static void square(FixedOrbit *orbit, FixedPoint *z, long bits)
{
    if (orbit->progress && progress_cancelled(orbit->progress)) {
        mpz_set_ui(z->re, 0);
        mpz_set_ui(z->im, 0);
    }
    if (square_by_engine(orbit, z, bits))
        return;
    long shift = bits - 2 * z->bits;
    mpz_add(orbit->sum, z->re, z->im);
    mpz_sub(orbit->difference, z->re, z->im);
    multiply_upper(orbit->product, z->re, z->im, -shift / GMP_NUMB_BITS);
    rescale(z->im, orbit->product, shift + 1);
    multiply_upper(orbit->product, orbit->sum, orbit->difference, -shift / GMP_NUMB_BITS);
    rescale(z->re, orbit->product, shift);
    z->bits = bits;
}

/* In the Mandelbrot plane no step needs many more bits than the first. */
bool fixed_extend_c(FixedOrbit *orbit, long bits)
{
    if (bits <= orbit->c.bits)
        return false;
    bits += bits / (orbit->c.bits > 0 ? 4 : 32);
    fixed_from_point(&orbit->c, orbit->exact_c, whole_limbs(bits), orbit->progress);
    return true;
}

void fixed_step(FixedOrbit *orbit, long bits)
{
    FixedPoint *z = &orbit->z;
    bits = bits_needed(orbit, bits);
    fixed_extend_c(orbit, bits);
    square(orbit, z, bits);
    long dropped_limbs = (orbit->c.bits - bits) / GMP_NUMB_BITS;
    add_upper_limbs(z->re, orbit->c.re, dropped_limbs);
    add_upper_limbs(z->im, orbit->c.im, dropped_limbs);
}

static ComplexExp floatexp_of_part(const mpz_t part, long bits)
{
    long exponent = 0;
    double mantissa = mpz_get_d_2exp(&exponent, part);
    return floatexp_from(complex_make(mantissa, 0), (int)(exponent - bits));
}

static ComplexExp floatexp_from_fixed(const mpz_t re, const mpz_t im, long bits)
{
    ComplexExp upward = floatexp_of_part(im, bits);
    return floatexp_normal(floatexp_add(floatexp_of_part(re, bits),
                                        floatexp_make(0, upward.mantissa.re, upward.exponent)));
}

ComplexExp fixed_value(const FixedOrbit *orbit)
{
    return floatexp_from_fixed(orbit->z.re, orbit->z.im, orbit->z.bits);
}

void fixed_mark(FixedOrbit *orbit)
{
    mpz_set(orbit->mark.re, orbit->z.re);
    mpz_set(orbit->mark.im, orbit->z.im);
}

ComplexExp fixed_from_mark(FixedOrbit *orbit)
{
    mpz_sub(orbit->sum, orbit->z.re, orbit->mark.re);
    mpz_sub(orbit->difference, orbit->z.im, orbit->mark.im);
    return floatexp_from_fixed(orbit->sum, orbit->difference, orbit->z.bits);
}
