/* The tuned direct kernel in SIMD, and the table of the SIMD routines. ROUTINES names this build.
 *
 * All pixels of a run advance together, in blocks with no escape test. One that ends a block
 * outside the safe radius replays it with tests. A finished pixel gives its lane to the last live
 * one, so the vectors stay full however unevenly the pixels escape. */
#include "device/cpu/routines/vector.h"

#include "device/cpu/routines.h"
#include "device/cpu/routines/simd_perturb.h"
#include "kernels/iterate/peak.h"
#include "kernels/iterate/step.h"
#include "kernels/iterate/store.h"

enum {
    /* Independent vectors in flight, to cover the latency of a multiply-add. */
    UNROLLED_WIDTH = WITH_DERIVATIVES                                       ? 2
                     : FAMILY == FAMILY_QUADRATIC && VECTOR_REGISTERS == 32 ? 6
                                                                            : 4,
    CHECKED_WIDTH = 2,
    FIRST_STEPS = 8,
    ORBIT_FIELDS = sizeof(Orbit) / sizeof(real),
    GROUP_FIELDS = (sizeof(Orbit) + sizeof(Parameter) + sizeof(Complex)) / sizeof(real),
    MAX_GROUPS = MAX_RUN / LANES + UNROLLED_WIDTH,
};

typedef union {
    struct {
        Orbit orbit;
        Parameter parameter;
        Complex saved; /* the z that a cycle would come back to */
    };
    scalar fields[GROUP_FIELDS][LANES];
} Group;

typedef struct {
    Group groups[MAX_GROUPS];
    int pixels[MAX_GROUPS * LANES];
    int count;
} Batch;

typedef struct {
    SliceParams slice;
    SliceBuffers buffers;
    int n; /* steps that every live pixel has taken */
    Batch live;
    Batch doubtful; /* may have escaped within the present block */
} Run;

KERNEL_FN void move_lane(Batch *to, int index, const Group *from, int lane, int pixel)
{
    Group *group = &to->groups[(unsigned)index / LANES];
    UNROLL
    for (int field = 0; field < GROUP_FIELDS; field++)
        group->fields[field][(unsigned)index % LANES] = from->fields[field][lane];
    to->pixels[index] = pixel;
}

KERNEL_FN void remove_lane(Batch *batch, int index)
{
    unsigned last = (unsigned)--batch->count;
    move_lane(batch, index, &batch->groups[last / LANES], (int)(last % LANES), batch->pixels[last]);
}

/* Those lanes of a group that hold pixels. */
KERNEL_FN unsigned used_lanes(int count, int group)
{
    return (1U << int_min(int_max(count - group * LANES, 0), LANES)) - 1;
}

/* Lanes past the last pixel compute too. Zeros keep them from slow subnormal arithmetic. */
KERNEL_FN int pad_groups(Batch *batch, int width)
{
    int groups = (batch->count + LANES - 1) / LANES;
    int padded = (groups + width - 1) / width * width;
    for (int group = groups; group < padded; group++)
        batch->groups[group] = (Group){0};
    return padded;
}

KERNEL_FN void store_interior(const Run *run, const Group *group, int lane, int pixel, int steps,
                              SampleStatus status)
{
    store_sample(&run->slice, &run->buffers, pixel, status, run->slice.count_base + steps, 0);
#if WITH_DERIVATIVES
    store_min_norm(&run->slice, &run->buffers, pixel, (float)group->orbit.min_norm[lane], 0);
#else
    (void)group;
    (void)lane;
#endif
}

/* Stores the lanes that escaped `taken` steps after run->n, and makes the others live. */
KERNEL_FN void sort_checked(Run *run, int index, const Orbit *orbit, real taken)
{
    Group *group = &run->doubtful.groups[index];
    const int *pixels = run->doubtful.pixels + (size_t)index * LANES;
    unsigned used = used_lanes(run->doubtful.count, index);
    unsigned escaped = mask_bits(
        real_above_or_nan(complex_norm(orbit->z), real_all(scalar_from(run->slice.escape_norm))));
    group->orbit = *orbit;
    for (unsigned rest = used & escaped; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        scalar last[ESCAPE_NUMBERS];
        for (int field = 0; field < ESCAPE_NUMBERS; field++)
            last[field] = group->fields[field][lane];
        store_escape(&run->slice, &run->buffers, pixels[lane],
                     run->slice.count_base + run->n + (int)taken[lane], last);
    }
    group->saved = orbit->z;
    for (unsigned rest = used & ~escaped; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        move_lane(&run->live, run->live.count++, group, lane, pixels[lane]);
    }
}

/* One step for the lanes that are still inside. Returns the others. */
KERNEL_FN unsigned careful_step(Orbit *orbit, real *taken, const Parameter *parameter, real escape,
                                int formula)
{
    Mask escaped = real_above_or_nan(complex_norm(orbit->z), escape);
    Orbit next = *orbit;
    orbit_step(&next, parameter, formula);
    orbit->z.re = real_choose(escaped, orbit->z.re, next.z.re);
    orbit->z.im = real_choose(escaped, orbit->z.im, next.z.im);
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        Complex *kept = &orbit->derivatives[derivative];
        kept->re = real_choose(escaped, kept->re, next.derivatives[derivative].re);
        kept->im = real_choose(escaped, kept->im, next.derivatives[derivative].im);
    }
    orbit->min_norm = next.min_norm;
#endif
    *taken = real_choose(escaped, *taken, *taken + real_all(1));
    return mask_bits(escaped);
}

/* Takes the doubtful pixels through the block with a test at every step. */
static void iterate_checked(Run *run, int steps)
{
    real escape = real_all(scalar_from(run->slice.escape_norm));
    int formula = formula_of(&run->slice);
    int groups = pad_groups(&run->doubtful, CHECKED_WIDTH);
    for (int first = 0; first < groups; first += CHECKED_WIDTH) {
        const Group *group = &run->doubtful.groups[first];
        Orbit orbits[CHECKED_WIDTH];
        real taken[CHECKED_WIDTH];
        unsigned unused[CHECKED_WIDTH];
        UNROLL
        for (int k = 0; k < CHECKED_WIDTH; k++) {
            orbits[k] = group[k].orbit;
            taken[k] = real_all(0);
            unused[k] = ~used_lanes(run->doubtful.count, first + k);
        }
        unsigned done = 0;
        for (int step = 0; step < steps && done != ALL_LANES; step++) {
            done = ALL_LANES;
            UNROLL
            for (int k = 0; k < CHECKED_WIDTH; k++)
                done &= careful_step(&orbits[k], &taken[k], &group[k].parameter, escape, formula) |
                        unused[k];
        }
        UNROLL
        for (int k = 0; k < CHECKED_WIDTH; k++)
            sort_checked(run, first + k, &orbits[k], taken[k]);
    }
    run->doubtful.count = 0;
}

/* After an untested block: lanes within the safe radius keep its result, and those that cycle or
 * may have escaped are removed. A removed lane is filled from the end, so the lanes are visited
 * from the last down. */
KERNEL_FN void sort_unrolled(Run *run, int index, const Orbit *ahead, int steps, bool save)
{
    Batch *live = &run->live;
    Group *group = &live->groups[index];
    const int *pixels = live->pixels + (size_t)index * LANES;
    unsigned used = used_lanes(live->count, index);
    real safe = real_all(scalar_from(run->slice.safe_norm));
    unsigned unsafe = used & mask_bits(real_above_or_nan(complex_norm(ahead->z), safe));
    unsigned cycling = used & ~unsafe & mask_bits(real_equal(ahead->z.re, group->saved.re)) &
                       mask_bits(real_equal(ahead->z.im, group->saved.im));
    for (unsigned rest = unsafe; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        move_lane(&run->doubtful, run->doubtful.count++, group, lane, pixels[lane]);
    }
    group->orbit = *ahead;
    if (save)
        group->saved = ahead->z;
    for (unsigned rest = unsafe | cycling; rest;) {
        int lane = 31 - __builtin_clz(rest);
        rest ^= 1U << lane;
        if (cycling >> lane & 1)
            store_interior(run, group, lane, pixels[lane], run->n + steps, SAMPLE_CYCLE);
        remove_lane(live, index * LANES + lane);
    }
}

KERNEL_FN void unrolled_groups(Orbit *orbits, const Group *groups, int steps, int formula)
{
    for (int step = 0; step < steps; step += 2) {
        UNROLL
        for (int k = 0; k < UNROLLED_WIDTH; k++)
            orbit_two_steps(&orbits[k], &groups[k].parameter,
                            groups[k].parameter.c.im * real_all(0.5F), formula);
    }
}

/* Takes the live pixels through an even number of steps with no test. */
static void iterate_unrolled(Run *run, int steps, bool save)
{
    for (int first = pad_groups(&run->live, UNROLLED_WIDTH); (first -= UNROLLED_WIDTH) >= 0;) {
        const Group *group = &run->live.groups[first];
        Orbit orbits[UNROLLED_WIDTH];
        UNROLL
        for (int k = 0; k < UNROLLED_WIDTH; k++)
            orbits[k] = group[k].orbit;
        /* Unrolled, this is a copy of the loop for each formula. */
        UNROLL
        for (int formula = FORMULA_UPRIGHT_SHIP; formula <= MAX_POWER; formula++) {
            if (formula == formula_of(&run->slice))
                unrolled_groups(orbits, group, steps, formula);
        }
        Orbit ahead[UNROLLED_WIDTH];
        UNROLL
        for (int k = 0; k < UNROLLED_WIDTH; k++)
            ahead[k] = orbits[k];
        for (int k = UNROLLED_WIDTH - 1; k >= 0; k--)
            sort_unrolled(run, first + k, &ahead[k], steps, save);
    }
}

static void load_group(Run *run, const Launch *launch, int first, int count)
{
    Batch *batch = &run->doubtful;
    int *pixels = batch->pixels + batch->count;
    Group *group = &batch->groups[batch->count / LANES];
    real columns = real_all(0);
    real rows = real_all(0);
    int column = 0;
    int row = 0;
    for (int lane = 0; lane < LANES; lane++) {
        pixels[lane] = pixel_at(launch, first + int_min(lane, count - 1));
        if (lane == 0 || pixels[lane] != pixels[lane - 1] + 1 || ++column == run->slice.columns) {
            column = pixels[lane] % run->slice.columns;
            row = pixels[lane] / run->slice.columns;
        }
        columns[lane] = (scalar)column;
        rows[lane] = (scalar)row;
    }
    Complex point = grid_point(&run->slice, columns, rows);
    group->orbit = orbit_at(&run->slice, point);
    group->parameter = parameter_at(&run->slice, point);
    for (int lane = 0; run->n > 0 && lane < LANES; lane++) {
        const scalar *state = (scalar *)run->buffers.states + (size_t)pixels[lane] * ORBIT_FIELDS;
        for (int field = 0; field < ORBIT_FIELDS; field++)
            group->fields[field][lane] = state[field];
    }
    batch->count += count;
}

static void drop_known_interior(Run *run)
{
    Batch *batch = &run->doubtful;
    for (int index = (batch->count - 1) / LANES; index >= 0; index--) {
        real test = quadratic_known_interior(batch->groups[index].parameter.c);
        unsigned known = used_lanes(batch->count, index) & mask_bits(real_above(real_all(0), test));
        for (int lane = LANES - 1; known && lane >= 0; lane--) {
            if (known >> lane & 1) {
                store_sample(&run->slice, &run->buffers, batch->pixels[index * LANES + lane],
                             SAMPLE_CYCLE, 0, 0);
                remove_lane(batch, index * LANES + lane);
            }
        }
    }
}

static void store_live(const Run *run)
{
    for (int index = 0; index < run->live.count; index++) {
        const Group *group = &run->live.groups[index / LANES];
        int pixel = run->live.pixels[index];
        if (run->slice.count_base + run->n == run->slice.limit) {
            store_interior(run, group, index % LANES, pixel, run->n, SAMPLE_AT_LIMIT);
            continue;
        }
        scalar *state = (scalar *)run->buffers.states + (size_t)pixel * ORBIT_FIELDS;
        for (int field = 0; field < ORBIT_FIELDS; field++)
            state[field] = group->fields[field][index % LANES];
        store_pending(&run->slice, &run->buffers, pixel);
    }
}

/* Longer as the pixels age, and with many divisors, so that short cycles show at once. */
static int block_length(int n)
{
    return n < 56 ? 12 : n < 200 ? 24 : n < 1000 ? 60 : n < 4000 ? 120 : 240;
}

static void tuned(const Launch *launch, int first, int end, const atomic_bool *cancelled)
{
    Run run;
    run.slice = launch->params.slice;
    run.buffers = launch->buffers.slice;
    run.n = run.slice.steps_done;
    run.live.count = run.doubtful.count = 0;
    for (int index = first; index < end; index += LANES)
        load_group(&run, launch, index, int_min(LANES, end - index));
    if (FAMILY == FAMILY_QUADRATIC && !WITH_DERIVATIVES && !run.slice.julia && run.n == 0)
        drop_known_interior(&run);

    /* The first steps are tested, and leave an even number. */
    int until = run.n + run.slice.steps;
    int steps = int_min(run.slice.steps, FIRST_STEPS + run.slice.steps % 2);
    iterate_checked(&run, steps);
    run.n += steps;
    for (int saved_age = 0; run.n < until && run.live.count > 0; run.n += steps) {
        if (*cancelled)
            return;
        steps = int_min(block_length(run.n), until - run.n);
        int age = run.n - run.slice.steps_done;
        bool save = steps < 60 || age - saved_age >= saved_age / 2;
        saved_age = save ? age : saved_age;
        iterate_unrolled(&run, steps, save);
        iterate_checked(&run, steps);
    }
    store_live(&run);
}

static void peak(const Launch *launch, int first, int end, const atomic_bool *cancelled)
{
    for (int pixel = first; pixel < end && !*cancelled; pixel += LANES) {
        if (mask_bits(
                real_above(peak_run(peak_seed(pixel), launch->params.slice.steps), real_all(1))))
            launch->buffers.slice.lengths[0] = 0;
    }
}

const Routines ROUTINES = {{[KERNEL_TUNED] = tuned,
                            [KERNEL_PERTURBED] = perturbed,
                            [KERNEL_PEAK] = peak,
                            [KERNEL_PAINT] = PAINT_ROUTINE}};
