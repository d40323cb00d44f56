#include "deep/engines/radix.h"

/* The `width` bits of |number| from this one up. Those below bit 0 are zeros. */
static int64_t bits_at(const mp_limb_t *limbs, long size, long first, int width)
{
    long limb = first >> 6;
    u128 pair = limb >= 0 && limb < size ? limbs[limb] : 0;
    if (limb + 1 >= 0 && limb + 1 < size)
        pair |= (u128)limbs[limb + 1] << 64;
    return (int64_t)((uint64_t)(pair >> (first & 63)) & ((UINT64_C(1) << width) - 1));
}

static void split(int64_t *digits, int count, Radix format, const mpz_t part, long bits)
{
    const mp_limb_t *limbs = mpz_limbs_read(part);
    long size = (long)mpz_size(part), first = bits - format.point;
    int64_t sign = mpz_sgn(part), base = INT64_C(1) << format.width, carry = 0;
    int64_t half = format.balanced ? base / 2 : 0;
    for (int index = count - 1; index > 0; index--) {
        carry += sign * bits_at(limbs, size, first - (long)index * format.width, format.width);
        digits[index] = ((carry + half) & (base - 1)) - half;
        carry = (carry + half) >> format.width;
    }
    digits[0] = sign * bits_at(limbs, size, first, 62) + carry + format.bias;
}

void radix_from_fixed(RadixPoint *to, const FixedPoint *from)
{
    split(to->re, to->count, to->format, from->re, from->bits);
    split(to->im, to->count, to->format, from->im, from->bits);
}

static void join(mpz_t part, const int64_t *digits, int count, Radix format)
{
    mp_size_t size = (mp_size_t)((long)count * format.width / 64 + 2), written = 0;
    mp_limb_t *limbs = mpz_limbs_write(part, size);
    i128 pending = 0;
    int place = 0;
    for (int index = count - 1; index >= 0; index--) {
        int64_t digit = digits[index] - (index == 0 ? format.bias : 0);
        pending += (i128)((u128)digit << (place & 63));
        place += format.width;
        if (place >= 64) {
            limbs[written++] = (mp_limb_t)pending;
            pending >>= 64;
            place -= 64;
        }
    }
    for (; written < size; pending >>= 64)
        limbs[written++] = (mp_limb_t)pending;
    if (pending < 0)
        mpn_neg(limbs, limbs, size);
    mpz_limbs_finish(part, pending < 0 ? -size : size);
}

void radix_to_fixed(FixedPoint *to, const RadixPoint *from)
{
    join(to->re, from->re, from->count, from->format);
    join(to->im, from->im, from->count, from->format);
    to->bits = from->format.point + (long)(from->count - 1) * from->format.width;
}

LeadingPoint radix_leading(const RadixPoint *z)
{
    Radix format = z->format;
    i128 re = z->re[0] - format.bias, im = z->im[0] - format.bias;
    int exponent = -format.point;
    for (int index = 1; index < z->count; index++) {
        int room = MAX_LEADING_BITS - bit_length((u128)((re < 0 ? ~re : re) | (im < 0 ? ~im : im)));
        if (room < format.width) {
            re = (i128)((u128)re << (room & 63)) + (z->re[index] >> (format.width - room));
            im = (i128)((u128)im << (room & 63)) + (z->im[index] >> (format.width - room));
            exponent -= room;
            break;
        }
        re = (i128)((u128)re << format.width) + z->re[index];
        im = (i128)((u128)im << format.width) + z->im[index];
        exponent -= format.width;
        if (room <= format.width + 1)
            break;
    }
    return (LeadingPoint){int128_pack(re), int128_pack(im), exponent};
}
