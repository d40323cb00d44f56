#include "deep/leading.h"

_Static_assert(GMP_NUMB_BITS == 64, "limbs are taken to be 64 bits");

static Int128 leading_part(const mpz_t part, long dropped)
{
    mp_size_t limb = dropped / 64;
    int shift = (int)(dropped % 64);
    u128 upper = (u128)mpz_getlimbn(part, limb + 2) << 64 | mpz_getlimbn(part, limb + 1);
    i128 size = (i128)(upper << (64 - shift) | mpz_getlimbn(part, limb) >> shift);
    return int128_pack(mpz_sgn(part) < 0 ? -size : size);
}

LeadingPoint leading_of_fixed(const FixedPoint *z)
{
    long length = fixed_length(z);
    long dropped = length > MAX_LEADING_BITS ? length - MAX_LEADING_BITS : 0;
    return (LeadingPoint){leading_part(z->re, dropped), leading_part(z->im, dropped),
                          (int)(dropped - z->bits)};
}

static void set_part(mpz_t to, Int128 part)
{
    u128 size = int128_size(part);
    mp_limb_t *limbs = mpz_limbs_write(to, 2);
    limbs[0] = (mp_limb_t)size;
    limbs[1] = (mp_limb_t)(size >> 64);
    mpz_limbs_finish(to, part.high < 0 ? -2 : 2);
}

void leading_to_fixed(FixedPoint *z, const LeadingPoint *point)
{
    set_part(z->re, point->re);
    set_part(z->im, point->im);
    z->bits = -point->exponent;
}

ComplexExp leading_round_any(const LeadingPoint *z, int least_exponent)
{
    u128 re = int128_size(z->re), im = int128_size(z->im), larger = re > im ? re : im;
    if (larger == 0)
        return floatexp_zero();
    int place = int_max(bit_length(larger), least_exponent - z->exponent + 1) - DBL_MANT_DIG;
    /* What rounds up to a power of two must have that power's last place. */
    place += (int)(round_at(larger, place) >> DBL_MANT_DIG);
    int64_t x = round_at(re, place), y = round_at(im, place);
    return floatexp_from(
        complex_make((double)(z->re.high < 0 ? -x : x), (double)(z->im.high < 0 ? -y : y)),
        z->exponent + place);
}
