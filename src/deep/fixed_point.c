#include "deep/fixed_point.h"

enum {
    WHOLE_BITS = 64, /* room for the part before the point */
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

static void convert(FixedPoint *to, const Point *from, long bits)
{
    mpfr_t value;
    mpfr_init2(value, bits + WHOLE_BITS);
    decimal_to_mpfr(value, &from->re);
    mpfr_mul_2si(value, value, bits, MPFR_RNDN);
    mpfr_get_z(to->re, value, MPFR_RNDN);
    decimal_to_mpfr(value, &from->im);
    mpfr_mul_2si(value, value, bits, MPFR_RNDN);
    mpfr_get_z(to->im, value, MPFR_RNDN);
    mpfr_clear(value);
    to->bits = bits;
}

static bool is_whole(const Point *point)
{
    return point->re.exponent >= 0 && point->im.exponent >= 0;
}

static long bits_needed(const FixedOrbit *orbit, long bits)
{
    return whole_limbs(orbit->whole ? 1 : bits);
}

void fixed_begin(FixedOrbit *orbit, int formula, const Point *start, const Point *c, long bits)
{
    mpz_inits(orbit->z.re, orbit->z.im, orbit->c.re, orbit->c.im, orbit->mark.re, orbit->mark.im,
              orbit->base.re, orbit->base.im, orbit->sum, orbit->difference, orbit->product, NULL);
    orbit->formula = formula;
    orbit->exact_c = c;
    orbit->whole = is_whole(c) && (!start || is_whole(start));
    orbit->z.bits = orbit->c.bits = 0;
    if (start)
        convert(&orbit->z, start, bits_needed(orbit, bits));
}

void fixed_end(FixedOrbit *orbit)
{
    mpz_clears(orbit->z.re, orbit->z.im, orbit->c.re, orbit->c.im, orbit->mark.re, orbit->mark.im,
               orbit->base.re, orbit->base.im, orbit->sum, orbit->difference, orbit->product, NULL);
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

/* Two multiplications: the real part is (re + im)(re - im). */
static void square(FixedOrbit *orbit, long bits)
{
    FixedPoint *z = &orbit->z;
    long shift = bits - 2 * z->bits;
    mpz_add(orbit->sum, z->re, z->im);
    mpz_sub(orbit->difference, z->re, z->im);
    multiply_upper(orbit->product, z->re, z->im, -shift / GMP_NUMB_BITS);
    rescale(z->im, orbit->product, shift + 1);
    multiply_upper(orbit->product, orbit->sum, orbit->difference, -shift / GMP_NUMB_BITS);
    rescale(z->re, orbit->product, shift);
    z->bits = bits;
}

static void multiply_by_base(FixedOrbit *orbit, long bits)
{
    FixedPoint *z = &orbit->z;
    const FixedPoint *base = &orbit->base;
    long shift = bits - z->bits - base->bits;
    mpz_mul(orbit->difference, z->re, base->re);
    mpz_submul(orbit->difference, z->im, base->im);
    mpz_mul(orbit->sum, z->re, base->im);
    mpz_addmul(orbit->sum, z->im, base->re);
    rescale(z->re, orbit->difference, shift);
    rescale(z->im, orbit->sum, shift);
    z->bits = bits;
}

/* Only the last product drops bits that z had, since the later ones would magnify the loss. */
static void raise_to_power(FixedOrbit *orbit, int power, long bits)
{
    long working = bits > orbit->z.bits ? bits : orbit->z.bits;
    if (power & (power - 1)) {
        mpz_set(orbit->base.re, orbit->z.re);
        mpz_set(orbit->base.im, orbit->z.im);
        orbit->base.bits = orbit->z.bits;
    }
    for (int bit = MAX_POWER / 2; bit > 0; bit /= 2) {
        if (power < 2 * bit)
            continue;
        square(orbit, bit == 1 && !(power & 1) ? bits : working);
        if (power & bit)
            multiply_by_base(orbit, bit == 1 ? bits : working);
    }
}

bool fixed_extend_c(FixedOrbit *orbit, long bits)
{
    bool too_short = bits > orbit->c.bits;
    if (too_short)
        convert(&orbit->c, orbit->exact_c, whole_limbs(bits + bits / 4));
    return too_short;
}

void fixed_step(FixedOrbit *orbit, long bits)
{
    FixedPoint *z = &orbit->z;
    bits = bits_needed(orbit, bits);
    fixed_extend_c(orbit, bits);
    raise_to_power(orbit, built_in_degree(orbit->formula), bits);
    if (built_in_folds(orbit->formula))
        mpz_abs(z->im, z->im);
    if (built_in_conjugates(orbit->formula))
        mpz_neg(z->im, z->im);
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
