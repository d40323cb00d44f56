#include "deep/fixed.h"

enum {
    WHOLE_BITS = 64, /* room for the part before the point */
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

void fixed_begin(FixedOrbit *orbit, const Point *start, const Point *c, long bits)
{
    mpz_inits(orbit->z.re, orbit->z.im, orbit->c.re, orbit->c.im, orbit->mark.re, orbit->mark.im,
              orbit->sum, orbit->difference, orbit->product, NULL);
    orbit->exact_c = c;
    orbit->whole = is_whole(c) && (!start || is_whole(start));
    orbit->z.bits = orbit->c.bits = 0;
    if (start)
        convert(&orbit->z, start, bits_needed(orbit, bits));
}

void fixed_end(FixedOrbit *orbit)
{
    mpz_clears(orbit->z.re, orbit->z.im, orbit->c.re, orbit->c.im, orbit->mark.re, orbit->mark.im,
               orbit->sum, orbit->difference, orbit->product, NULL);
}

/* to = product * 2^shift + the upper limbs of constant */
static void shift_and_add(mpz_t to, mpz_t product, long shift, const mpz_t constant,
                          long dropped_limbs)
{
    if (shift >= 0)
        mpz_mul_2exp(product, product, (mp_bitcnt_t)shift);
    else
        mpz_tdiv_q_2exp(product, product, (mp_bitcnt_t)-shift);
    long kept = (long)mpz_size(constant) - dropped_limbs;
    if (kept <= 0) {
        mpz_set(to, product);
        return;
    }
    mpz_t upper;
    mpz_roinit_n(upper, mpz_limbs_read(constant) + dropped_limbs, kept * mpz_sgn(constant));
    mpz_add(to, product, upper);
}

/* Two multiplications: the real part is (re + im)(re - im). */
void fixed_step(FixedOrbit *orbit, long bits)
{
    FixedPoint *z = &orbit->z;
    bits = bits_needed(orbit, bits);
    if (bits > orbit->c.bits)
        convert(&orbit->c, orbit->exact_c, whole_limbs(bits + bits / 4));
    long shift = bits - 2 * z->bits;
    long dropped_limbs = (orbit->c.bits - bits) / GMP_NUMB_BITS;
    mpz_add(orbit->sum, z->re, z->im);
    mpz_sub(orbit->difference, z->re, z->im);
    mpz_mul(orbit->product, z->re, z->im);
    shift_and_add(z->im, orbit->product, shift + 1, orbit->c.im, dropped_limbs);
    mpz_mul(orbit->product, orbit->sum, orbit->difference);
    shift_and_add(z->re, orbit->product, shift, orbit->c.re, dropped_limbs);
    z->bits = bits;
}

static Wide wide_of(const mpz_t re, const mpz_t im, long bits)
{
    long re_exponent = 0;
    long im_exponent = 0;
    double re_mantissa = mpz_get_d_2exp(&re_exponent, re);
    double im_mantissa = mpz_get_d_2exp(&im_exponent, im);
    return wide_normal(
        wide_add(wide_from(complex_make(re_mantissa, 0), (int)(re_exponent - bits)),
                 wide_from(complex_make(0, im_mantissa), (int)(im_exponent - bits))));
}

Wide fixed_value(const FixedOrbit *orbit)
{
    return wide_of(orbit->z.re, orbit->z.im, orbit->z.bits);
}

void fixed_mark(FixedOrbit *orbit)
{
    mpz_set(orbit->mark.re, orbit->z.re);
    mpz_set(orbit->mark.im, orbit->z.im);
}

Wide fixed_from_mark(FixedOrbit *orbit)
{
    mpz_sub(orbit->sum, orbit->z.re, orbit->mark.re);
    mpz_sub(orbit->difference, orbit->z.im, orbit->mark.im);
    return wide_of(orbit->sum, orbit->difference, orbit->z.bits);
}
