#include "render/fft_digits.h"

#include "deep/middling.h"

enum {
    BASE = 1 << FFT_DIGIT_BITS,
    PER_LIMB = GMP_NUMB_BITS / FFT_DIGIT_BITS,
    TAIL_DIGITS = 2, /* of the leading ones, those that may not fit in 128 bits */
    TAIL_BITS = TAIL_DIGITS * FFT_DIGIT_BITS,
};

static int part_of(FftDigit digit, bool imaginary)
{
    return (int)(imaginary ? digit.im : digit.re);
}

static void split_part(FftDigit *digits, int count, const FixedPoint *z, bool imaginary)
{
    mpz_t part;
    mpz_init(part);
    long shift = (long)(count - 1) * FFT_DIGIT_BITS - z->bits;
    if (shift >= 0)
        mpz_mul_2exp(part, imaginary ? z->im : z->re, (mp_bitcnt_t)shift);
    else
        mpz_tdiv_q_2exp(part, imaginary ? z->im : z->re, (mp_bitcnt_t)-shift);
    int sign = mpz_sgn(part), carry = 0;
    for (int index = 0; index < count; index++) {
        mp_limb_t limb = mpz_getlimbn(part, index / PER_LIMB);
        int sum = carry + (int)((limb >> index % PER_LIMB * FFT_DIGIT_BITS) % BASE);
        carry = sum >= BASE / 2;
        FftDigit *digit = &digits[count - 1 - index];
        *(imaginary ? &digit->im : &digit->re) = (float)(sign * (sum - carry * BASE));
    }
    mpz_clear(part);
}

void fft_digits_of_fixed(FftDigit *digits, int count, const FixedPoint *z)
{
    split_part(digits, count, z, false);
    split_part(digits, count, z, true);
}

static i128 join_few(const FftDigit *digits, int count, bool imaginary)
{
    i128 sum = 0;
    for (int index = 0; index < count; index++)
        sum = sum * BASE + part_of(digits[index], imaginary);
    return sum;
}

static inline void join_part(mpz_t part, const FftDigit *digits, int count, bool imaginary)
{
    mp_size_t size = count / PER_LIMB;
    mp_limb_t *limbs = mpz_limbs_write(part, size);
    const FftDigit *next = digits + count;
    i64 carry = 0;
    for (mp_size_t index = 0; index < size; index++) {
        next -= PER_LIMB;
        i64 low = carry + (i64)join_few(next + 2, 2, imaginary);
        i64 high = (low >> 32) + (i64)join_few(next, 2, imaginary);
        limbs[index] = (mp_limb_t)high << 32 | (uint32_t)low;
        carry = high >> 32;
    }
    if (carry < 0)
        mpn_neg(limbs, limbs, size);
    mpz_limbs_finish(part, carry < 0 ? -size : size);
}

void fft_digits_to_fixed(FixedPoint *z, const FftDigit *digits, int count)
{
    join_part(z->re, digits, count, false);
    join_part(z->im, digits, count, true);
    z->bits = (long)(count - 1) * FFT_DIGIT_BITS;
}

LeadingPoint fft_digits_to_leading(const LeadingDigits *leading)
{
    const int head_digits = 7;
    i128 parts[2];
    uint64_t upper = 1;
    for (int part = 0; part < 2; part++) {
        parts[part] = join_few(leading->digits, head_digits, part);
        upper |= (uint64_t)((parts[part] < 0 ? -parts[part] : parts[part]) >> 64);
    }
    int room = int_min(MAX_LEADING_BITS - 128 + __builtin_clzll(upper), TAIL_BITS);
    for (int part = 0; part < 2; part++) {
        i128 tail = join_few(leading->digits + head_digits, TAIL_DIGITS, part);
        parts[part] = parts[part] * ((i128)1 << room) + (tail >> (TAIL_BITS - room));
    }
    return (LeadingPoint){int128_pack(parts[0]), int128_pack(parts[1]),
                          -(leading->place + head_digits - 1) * FFT_DIGIT_BITS - room};
}

MiddlingPoint fft_digits_to_middling(const LeadingDigits *leading)
{
    FixedPoint z;
    mpz_inits(z.re, z.im, NULL);
    fft_digits_to_fixed(&z, leading->digits, LEADING_DIGITS);
    z.bits += (long)leading->place * FFT_DIGIT_BITS;
    MiddlingPoint point = middling_of_fixed(&z);
    mpz_clears(z.re, z.im, NULL);
    return point;
}
