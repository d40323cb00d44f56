/* A pack is a vector of perturbed pixels. This is how they come into its lanes, and leave them. */
#ifndef DEVICE_CPU_ROUTINES_SIMD_PACK_H
#define DEVICE_CPU_ROUTINES_SIMD_PACK_H

#include "device/cpu/routines.h"
#include "kernels/iterate/store.h"
#include "kernels/iterate/store_statistics.h"

#if FAMILY == FAMILY_FORMULA
#include "device/cpu/routines/interpreter.h"
#include "kernels/iterate/formula_slow_run.h"
#else
#include "device/cpu/routines/simd_at.h"
#include "kernels/iterate/quadratic_trip.h"
#endif

#include <string.h>

enum {
    PACKS = 4,
    TILE_ROWS = LANES >= 8 ? 4 : 2,
};

typedef struct {
    /* What a pixel takes with it to another pack. All of it is vectors. */
    PerturbedPixel pixel;
    integer index;
    integer work; /* in this slice, in steps */
    integer used; /* 1 if the lane holds a pixel, and else 0 */

    /* Of the trip under way: */
    PerturbedPoint point;
#if FAMILY == FAMILY_QUADRATIC
    AtRun at;
    integer at_entry;
    Mask in_at;
#endif
    Mask undecided; /* the lanes that have yet to take a run */

    unsigned repacked; /* the lanes that were in use when it last could be merged */
} Pack;

typedef struct {
    Pack packs[PACKS];
    SliceParams slice;
    SliceBuffers buffers;
    int precompiled; /* the formula's native tape, if that is */
    int next, end;   /* indices of the pixels that wait for a lane */
} PackSet;

KERNEL_FN Mask pack_used(const Pack *pack)
{
    return integer_equal(pack->used, 1);
}

KERNEL_FN void copy_number(void *in_lane, char **stored, size_t size, bool save)
{
    memcpy(save ? *stored : in_lane, save ? in_lane : *stored, size);
    *stored += size;
}

KERNEL_FN void copy_real(real *vector, int lane, char **stored, bool save)
{
    scalar number = (*vector)[lane];
    copy_number(&number, stored, sizeof number, save);
    if (!save)
        (*vector)[lane] = number;
}

KERNEL_FN void copy_integer(integer *vector, int lane, char **stored, bool save)
{
    int number = (int)(*vector)[lane];
    copy_number(&number, stored, sizeof number, save);
    if (!save)
        (*vector)[lane] = number;
}

KERNEL_FN void copy_floatexp(ComplexExp *a, int lane, char **stored, bool save)
{
    copy_real(&a->mantissa.re, lane, stored, save);
    copy_real(&a->mantissa.im, lane, stored, save);
    copy_integer(&a->exponent, lane, stored, save);
}

/* Saves a pending pixel's state, or loads it. Only this routine reads what it saves. */
static void copy_state(const PackSet *set, Pack *pack, int lane, bool save)
{
    PerturbedState *state = &pack->pixel.state;
    char *stored =
        (char *)set->buffers.states +
        (size_t)pack->index[lane] * PERTURBED_STATE_BYTES(REAL_BITS, DERIVATIVES, FAMILY);
    i64 steps_left = count_in_lane(state->steps_left, lane);
    copy_number(&steps_left, &stored, sizeof steps_left, save);
    count_set_lane(&state->steps_left, lane, steps_left);
    copy_floatexp(&state->delta, lane, &stored, save);
    copy_floatexp(&state->saved_delta, lane, &stored, save);
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        copy_floatexp(&state->derivatives[derivative], lane, &stored, save);
    copy_real(&state->min_norm, lane, &stored, save);
    copy_integer(&state->min_norm_exponent, lane, &stored, save);
    statistics_copy_state(&pack->pixel.statistics, lane, &set->slice, &set->buffers,
                          (int)pack->index[lane], save);
#endif
#if FAMILY == FAMILY_FORMULA
    copy_floatexp(&state->w, lane, &stored, save);
    copy_floatexp(&state->saved_w, lane, &stored, save);
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        copy_floatexp(&state->w_derivatives[derivative], lane, &stored, save);
#endif
    for (int number = 0; number < MOVE_NUMBERS; number++)
        copy_real((real *)&state->move + number, lane, &stored, save);
#endif
    copy_integer(&state->cursor.index, lane, &stored, save);
    copy_integer(&state->saved_cursor.index, lane, &stored, save);
    integer trips = (integer)state->trips;
    copy_integer(&trips, lane, &stored, save);
    state->trips = (natural)trips;
}

/* New pixels are taken in bands of a few rows, column by column, since those of a tile stay
 * together for longer than those of a line. */
typedef struct {
    int top, rows; /* of the band */
    int column, row;
} TileWalk;

KERNEL_FN TileWalk walk_from(const SliceParams *slice, int index)
{
    int most = slice->stride_u == slice->stride_v ? TILE_ROWS : 1;
    int row = index / slice->columns;
    int top = row - (row - slice->first) % most;
    int rows = int_min(most, slice->end - top);
    int in_band = index - top * slice->columns;
    return (TileWalk){top, rows, in_band / rows, top + in_band % rows};
}

/* To the pixel at this index of the launch, from the one before it. */
KERNEL_FN void walk_on(TileWalk *walk, const PackSet *set, int index, bool is_first)
{
    const SliceParams *slice = &set->slice;
    if (slice->steps_done > 0) {
        walk->column = set->buffers.queue[index] % slice->columns;
        walk->row = set->buffers.queue[index] / slice->columns;
        return;
    }
    if (!is_first && ++walk->row == walk->top + walk->rows) {
        walk->row = walk->top;
        walk->column++;
    }
    if (is_first || walk->column == slice->columns)
        *walk = walk_from(slice, index);
}

static void fill_pack(PackSet *set, Pack *pack)
{
    int count = int_min(LANES, set->end - set->next);
    real columns = real_all(0);
    real rows = real_all(0);
    TileWalk walk = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        if (lane < count)
            walk_on(&walk, set, set->next + lane, lane == 0);
        pack->index[lane] = walk.row * set->slice.columns + walk.column;
        pack->used[lane] = lane < count;
        columns[lane] = (scalar)walk.column;
        rows[lane] = (scalar)walk.row;
    }
    set->next += count;
    pack->pixel = perturbed_begin(&set->slice, columns, rows);
    pack->work = integer_all(0);
    for (int lane = 0; set->slice.steps_done > 0 && lane < count; lane++)
        copy_state(set, pack, lane, false);
}

/* Moves pixels into the free lanes of another pack, while there are any. */
static void pour(Pack *from, Pack *to)
{
    unsigned vacant = ALL_LANES & ~mask_bits(pack_used(to));
    for (unsigned rest = mask_bits(pack_used(from)); rest && vacant;
         rest &= rest - 1, vacant &= vacant - 1) {
        size_t source = (size_t)__builtin_ctz(rest) * sizeof(scalar);
        size_t target = (size_t)__builtin_ctz(vacant) * sizeof(scalar);
        for (size_t field = 0; field < offsetof(Pack, point); field += sizeof(real))
            memcpy((char *)to + field + target, (char *)from + field + source, sizeof(scalar));
        from->used[__builtin_ctz(rest)] = 0;
    }
}

KERNEL_FN bool pack_is_sparse(const Pack *pack)
{
    return __builtin_popcount(mask_bits(pack_used(pack))) <= LANES / 2;
}

static void store_pending_lanes(const PackSet *set, Pack *pack, Mask lanes)
{
    FOR_EACH_LANE(lanes) {
        copy_state(set, pack, lane, true);
        store_pending(&set->slice, &set->buffers, (int)pack->index[lane]);
    }
    pack->used = integer_choose(lanes, 0, pack->used);
}

static void store_escaped_lanes(const PackSet *set, const Pack *pack, Complex z, Mask lanes)
{
    const PerturbedState *state = &pack->pixel.state;
    union {
        Orbit orbit;
        scalar fields[ESCAPE_NUMBERS][LANES];
    } last = {perturbed_last(state, z)};
#if WITH_DERIVATIVES
    Statistics after = perturbed_last_statistics(&pack->pixel, &set->slice, z);
#endif
    FOR_EACH_LANE(lanes) {
        scalar numbers[ESCAPE_NUMBERS];
        for (int field = 0; field < ESCAPE_NUMBERS; field++)
            numbers[field] = last.fields[field][lane];
        store_escape(&set->slice, &set->buffers, (int)pack->index[lane],
                     set->slice.limit - count_in_lane(state->steps_left, lane), numbers);
#if WITH_DERIVATIVES
        store_statistics(&set->slice, &set->buffers, (int)pack->index[lane],
                         &pack->pixel.statistics, &after, lane);
#endif
    }
}

static void store_interior_lanes(const PackSet *set, const Pack *pack, Mask lanes)
{
    const PerturbedState *state = &pack->pixel.state;
    FOR_EACH_LANE(lanes) {
        i64 steps_left = count_in_lane(state->steps_left, lane);
        store_sample(&set->slice, &set->buffers, (int)pack->index[lane],
                     steps_left == 0 ? SAMPLE_AT_LIMIT : SAMPLE_CYCLE,
                     set->slice.limit - steps_left, 0);
#if WITH_DERIVATIVES
        store_inside(&set->slice, &set->buffers, (int)pack->index[lane],
                     (float)state->min_norm[lane], (int)state->min_norm_exponent[lane], 0, 0);
        store_perturbed_cycle(&set->slice, &set->buffers, (int)pack->index[lane]);
#endif
    }
}

/* Merges the sparse packs that are between trips, and gives new pixels to empty ones. Returns false
 * if no pixel is left. */
static bool repack(PackSet *set)
{
    Pack *sparse = NULL;
    for (Pack *pack = set->packs; pack < set->packs + PACKS; pack++) {
        if (mask_any(pack->undecided) || !pack_is_sparse(pack))
            continue;
        if (sparse)
            pour(pack, sparse);
        if (mask_any(pack_used(pack)))
            sparse = pack;
    }
    bool any = false;
    for (Pack *pack = set->packs; pack < set->packs + PACKS; pack++) {
        if (!mask_any(pack_used(pack)) && set->next < set->end)
            fill_pack(set, pack);
        if (!mask_any(pack->undecided))
            pack->repacked = mask_bits(pack_used(pack));
        any |= mask_any(pack_used(pack));
    }
    return any;
}

#endif
