/* The part of vector.h that gives each lane a 64-bit count of steps, which is never negative. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_COUNT_H
#define DEVICE_CPU_ROUTINES_VECTOR_COUNT_H

#if REAL_BITS == 64

typedef integer Count;

#define count_all(x) integer_all(x)
#define count_of(x) (x)
#define count_subtract(a, b) ((a) - (b))
#define count_at_most integer_at_most
#define count_choose integer_choose
#define count_in_lane(count, lane) ((count)[lane])
#define count_set_lane(count, lane, x) ((*(count))[lane] = (x))

#else

typedef struct {
    integer high;
    natural low;
} Count;

KERNEL_FN Count count_all(i64 x)
{
    return (Count){integer_all((int)(x >> 32)), (natural)integer_all((int)x)};
}

KERNEL_FN Count count_of(integer x)
{
    return (Count){integer_all(0), (natural)x};
}

KERNEL_FN Count count_subtract(Count a, Count b)
{
    integer high = a.high - b.high;
    return (Count){integer_choose(natural_below(a.low, b.low), high - 1, high), a.low - b.low};
}

KERNEL_FN Mask count_at_most(Count a, Count b)
{
    return integer_at_most(0, count_subtract(b, a).high);
}

KERNEL_FN Count count_choose(Mask mask, Count yes, Count no)
{
    return (Count){integer_choose(mask, yes.high, no.high),
                   (natural)integer_choose(mask, (integer)yes.low, (integer)no.low)};
}

KERNEL_FN i64 count_in_lane(Count count, int lane)
{
    return (i64)count.high[lane] << 32 | count.low[lane];
}

KERNEL_FN void count_set_lane(Count *count, int lane, i64 x)
{
    count->high[lane] = (int)(x >> 32);
    count->low[lane] = (unsigned)x;
}

#endif

KERNEL_FN Mask count_is_zero(Count count)
{
    return count_at_most(count, count_all(0));
}

KERNEL_FN integer count_capped(Count count, int cap)
{
#if REAL_BITS == 64
    integer low = count;
#else
    integer low = (integer)count.low;
#endif
    return integer_choose(count_at_most(count, count_all(cap)), low, cap);
}

#endif
