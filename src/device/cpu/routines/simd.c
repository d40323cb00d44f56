/* The direct kernel in SIMD, and the table of the SIMD routines. ROUTINES names this build.
 *
 * All pixels of a run advance together, in blocks with no escape test. One that ends a block
 * outside the safe radius replays it with tests. A finished pixel gives its lane to the last live
 * one, so the vectors stay full however unevenly the pixels escape. */
#include "device/cpu/routines/vector.h"

#include "device/cpu/routines.h"
#include "device/cpu/routines/simd_perturb.h"
#include "kernels/iterate/peak.h"
#include "kernels/iterate/quadratic.h"
#include "kernels/iterate/store.h"

#include <string.h>

enum {
    /* Independent vectors in flight, to cover the latency of a multiply-add. */
    UNROLLED_WIDTH = WITH_DERIVATIVES                                       ? 2
                     : FAMILY == FAMILY_QUADRATIC && VECTOR_REGISTERS == 32 ? 6
                                                                            : 4,
    CHECKED_WIDTH = 2,
    WIDEST = 6,
    FIRST_STEPS = 8,
    GROUP_FIELDS = (sizeof(Orbit) + sizeof(Parameter) + sizeof(OrbitMark)) / sizeof(real),
    STATISTIC_FIELDS = WITH_DERIVATIVES ? STATISTIC_NUMBERS : 0, /* they follow the others */
    MAX_GROUPS = MAX_RUN / LANES + WIDEST,
};

typedef union {
    struct {
        Orbit orbit;
        Parameter parameter;
        OrbitMark saved;
#if WITH_DERIVATIVES
        Statistics statistics;
#endif
    };
    scalar fields[GROUP_FIELDS + STATISTIC_FIELDS][LANES];
} Group;

typedef struct {
    Group groups[MAX_GROUPS];
    int pixels[MAX_GROUPS * LANES];
    int count;
    bool is_simple; /* the formula keeps neither w nor its last move */
    bool has_statistics;
} Batch;

typedef struct {
    SliceParams slice;
    SliceBuffers buffers;
    int n;             /* steps that every live pixel has taken */
    int precompiled;   /* the formula's, or NOT_PRECOMPILED */
    bool finds_cycles; /* in tested blocks */
    Batch live;
    Batch doubtful; /* may have escaped within the present block */
} Run;

/* Whether the field is one that a simple formula does not use. */
KERNEL_FN bool is_optional(int field)
{
    return (field >= direct_state_numbers(quadratic_traits(), DERIVATIVES) &&
            field < ORBIT_NUMBERS) ||
           field >= GROUP_FIELDS - (int)(sizeof(OrbitMark) - sizeof(Complex)) / (int)sizeof(real);
}

KERNEL_FN void move_lane(Batch *to, int index, const Group *from, int lane, int pixel)
{
    Group *group = &to->groups[(unsigned)index / LANES];
    UNROLL
    for (int field = 0; field < GROUP_FIELDS; field++) {
        if (!to->is_simple || !is_optional(field))
            group->fields[field][(unsigned)index % LANES] = from->fields[field][lane];
    }
    for (int field = GROUP_FIELDS; field < GROUP_FIELDS + STATISTIC_FIELDS && to->has_statistics;
         field++)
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

#if WITH_DERIVATIVES
/* Not inlined, since it is large and seldom wanted. */
static __attribute__((noinline)) void find_cycle(const Run *run, int pixel)
{
    store_direct_cycle(&run->slice, &run->buffers, pixel);
}

static __attribute__((noinline)) void add_point(Statistics *statistics, const SliceParams *slice,
                                                const Complex *z, const Complex *c, Mask lanes)
{
    statistics_add(statistics, slice, *z, *c, lanes);
}
#endif

/* Adds to the statistics the point that a step leaves. */
KERNEL_FN void group_add_point(const Run *run, Group *group, Complex z, Mask lanes)
{
#if WITH_DERIVATIVES
    if (run->live.has_statistics)
        add_point(&group->statistics, &run->slice, &z, &group->parameter.c, lanes);
#else
    (void)run, (void)group, (void)z, (void)lanes;
#endif
}

KERNEL_FN void store_interior(const Run *run, const Group *group, int lane, int pixel, int steps,
                              SampleStatus status)
{
    store_sample(&run->slice, &run->buffers, pixel, status, run->slice.count_base + steps, 0);
#if WITH_DERIVATIVES
    store_inside(&run->slice, &run->buffers, pixel, (float)group->orbit.min_norm[lane], 0,
                 group->orbit.z.re[lane], group->orbit.z.im[lane]);
    find_cycle(run, pixel);
#else
    (void)group;
    (void)lane;
#endif
}

/* Stores the lanes that ended `taken` steps after run->n, and makes the others live. Where no block
 * is untested, cycles are found here. */
static void sort_checked(Run *run, int index, real taken, int steps, bool save)
{
    Group *group = &run->doubtful.groups[index];
    const int *pixels = run->doubtful.pixels + (size_t)index * LANES;
    unsigned used = used_lanes(run->doubtful.count, index);
    unsigned ended = used & mask_bits(orbit_ends(&group->orbit, &run->slice));
#if WITH_DERIVATIVES
    Statistics after = group->statistics;
    if (ended && run->live.has_statistics)
        add_point(&after, &run->slice, &group->orbit.z, &group->parameter.c, mask_all(true));
#endif
    for (unsigned rest = ended; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        scalar last[ESCAPE_NUMBERS];
        for (int field = 0; field < ESCAPE_NUMBERS; field++)
            last[field] = group->fields[field][lane];
        store_escape(&run->slice, &run->buffers, pixels[lane],
                     run->slice.count_base + run->n + (int)taken[lane], last);
#if WITH_DERIVATIVES
        store_statistics(&run->slice, &run->buffers, pixels[lane], &group->statistics, &after,
                         lane);
#endif
    }
    unsigned cycling = (FAMILY == FAMILY_FORMULA || WITH_DERIVATIVES) && run->finds_cycles
                           ? mask_bits(orbit_is_at(&group->orbit, &group->saved, &run->slice))
                           : 0;
    if (save)
        group->saved = orbit_mark(&group->orbit);
    for (unsigned rest = used & ~ended; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        if (cycling >> lane & 1)
            store_interior(run, group, lane, pixels[lane], run->n + steps, SAMPLE_CYCLE);
        else
            move_lane(&run->live, run->live.count++, group, lane, pixels[lane]);
    }
}

/* One step, for z^2 + c or a precompiled formula. */
KERNEL_FN void compiled_step(Orbit *orbit, const Parameter *parameter, CompiledStep *compiled)
{
#if FAMILY == FAMILY_FORMULA
    real inputs[USED_INPUTS], outputs[USED_OUTPUTS];
    orbit_to_inputs(orbit, parameter, inputs);
    compiled(NULL, inputs, outputs);
    orbit_advance(orbit, outputs, quadratic_traits());
#else
    (void)compiled;
    orbit_step(orbit, parameter);
#endif
}

/* Takes CHECKED_WIDTH groups through the block, and counts the steps of each lane. */
KERNEL_FN void checked_groups(Run *run, int first, int steps, real *taken, CompiledStep *compiled)
{
    Group *groups = &run->doubtful.groups[first];
    real escape = real_all(scalar_from(run->slice.escape_norm));
    Orbit orbits[CHECKED_WIDTH];
    real counts[CHECKED_WIDTH];
    unsigned unused[CHECKED_WIDTH];
    UNROLL
    for (int k = 0; k < CHECKED_WIDTH; k++) {
        orbit_copy(&orbits[k], &groups[k].orbit);
        counts[k] = real_all(0);
        unused[k] = ~used_lanes(run->doubtful.count, first + k);
    }
    unsigned done = 0;
    for (int step = 0; step < steps && done != ALL_LANES; step++) {
        done = ALL_LANES;
        UNROLL
        for (int k = 0; k < CHECKED_WIDTH; k++) {
            Mask escaped = real_above_or_nan(complex_norm(orbits[k].z), escape);
            group_add_point(run, &groups[k], orbits[k].z, mask_not(escaped));
            Orbit next;
            orbit_copy(&next, &orbits[k]);
            compiled_step(&next, &groups[k].parameter, compiled);
            orbit_keep(&next, &orbits[k], escaped, quadratic_traits());
            orbit_copy(&orbits[k], &next);
            counts[k] = real_choose(escaped, counts[k], counts[k] + real_all(1));
            done &= mask_bits(escaped) | unused[k];
        }
    }
    UNROLL
    for (int k = 0; k < CHECKED_WIDTH; k++) {
        orbit_keep(&groups[k].orbit, &orbits[k], mask_all(true), quadratic_traits());
        taken[k] = counts[k];
    }
}

/* The same for an even number of steps with no test, from live groups to copies of their orbits. */
KERNEL_FN void unrolled_groups(Orbit *ahead, const Group *groups, int steps, CompiledStep *compiled)
{
    Orbit orbits[UNROLLED_WIDTH];
    UNROLL
    for (int k = 0; k < UNROLLED_WIDTH; k++)
        orbit_copy(&orbits[k], &groups[k].orbit);
    for (int step = 0; step < steps; step += FAMILY == FAMILY_FORMULA ? 1 : 2) {
        UNROLL
        for (int k = 0; k < UNROLLED_WIDTH; k++) {
#if FAMILY == FAMILY_FORMULA
            compiled_step(&orbits[k], &groups[k].parameter, compiled);
#else
            (void)compiled;
            orbit_two_steps(&orbits[k], &groups[k].parameter,
                            groups[k].parameter.c.im * real_all(0.5F));
#endif
        }
    }
    UNROLL
    for (int k = 0; k < UNROLLED_WIDTH; k++)
        orbit_copy(&ahead[k], &orbits[k]);
}

#if FAMILY == FAMILY_FORMULA

/* Not inlined, so that other formulas' orbits stay in registers. */
static __attribute__((noinline)) void test_attraction(const Run *run, Orbit *orbit,
                                                      const Complex *c, Mask lanes)
{
    orbit_test_attraction(orbit, *c, &run->slice, &run->buffers, lanes);
}

static void interpreted_groups(Run *run, int first, int steps, real *taken)
{
    Group *groups = &run->doubtful.groups[first];
    const FormulaTraits traits = run->slice.traits;
    TapeMemory memory = tape_memory(&run->slice, &run->buffers, FORM_DIRECT, integer_all(0));
    int phase = formula_phase(&run->slice, run->n);
    for (int k = 0; k < INTERPRETED_WIDTH; k++)
        taken[k] = real_all(0);
    unsigned done = 0;
    for (int step = 0; step < steps && done != ALL_LANES;
         step++, phase = next_phase(phase, traits)) {
        const LoadedTape *tape =
            interpreter_tape(&run->buffers, &memory, FORM_DIRECT, phase, INTERPRETED_WIDTH);
        for (int k = 0; k < INTERPRETED_WIDTH; k++)
            wide_inputs(tape, k, &groups[k].orbit, &groups[k].parameter);
        interpret_wide(tape);
        done = ALL_LANES;
        for (int k = 0; k < INTERPRETED_WIDTH; k++) {
            real outputs[USED_OUTPUTS];
            wide_outputs(tape, k, outputs);
            Mask ended = orbit_ends(&groups[k].orbit, &run->slice);
            group_add_point(run, &groups[k], groups[k].orbit.z, mask_not(ended));
            Orbit next;
            orbit_copy(&next, &groups[k].orbit);
            orbit_advance(&next, outputs, traits);
            orbit_keep(&groups[k].orbit, &next, mask_not(ended), traits);
            if (traits.tests_attraction)
                test_attraction(run, &groups[k].orbit, &groups[k].parameter.c, mask_not(ended));
            taken[k] = real_choose(ended, taken[k], taken[k] + real_all(1));
            done &= mask_bits(ended) | ~used_lanes(run->doubtful.count, first + k);
        }
    }
}

/* Each precompiled formula has its own copy of the two loops. */
#define CHECKED_CASE(number, hash)                                      \
    case number:                                                        \
        checked_groups(run, first, steps, taken, precompiled_##number); \
        break;
#define UNROLLED_CASE(number, hash)                                  \
    case number:                                                     \
        unrolled_groups(ahead, groups, steps, precompiled_##number); \
        break;

#endif

/* Takes the doubtful pixels through the block with a test at every step. */
static void iterate_checked(Run *run, int steps, bool save)
{
    int width = CHECKED_WIDTH;
#if FAMILY == FAMILY_FORMULA
    width = run->precompiled == NOT_PRECOMPILED ? INTERPRETED_WIDTH : width;
#endif
    int groups = pad_groups(&run->doubtful, width);
    for (int first = 0; first < groups; first += width) {
        real taken[WIDEST];
#if FAMILY == FAMILY_FORMULA
        switch (run->precompiled) {
            FOR_EACH_DIRECT_TAPE(CHECKED_CASE)
        default:
            interpreted_groups(run, first, steps, taken);
        }
#else
        checked_groups(run, first, steps, taken, NULL);
#endif
        for (int k = 0; k < width; k++)
            sort_checked(run, first + k, taken[k], steps, save);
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
    unsigned cycling = used & ~unsafe & mask_bits(complex_equal(ahead->z, group->saved.z));
    for (unsigned rest = unsafe; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        move_lane(&run->doubtful, run->doubtful.count++, group, lane, pixels[lane]);
    }
    orbit_keep(&group->orbit, ahead, mask_all(true), quadratic_traits());
    if (save)
        group->saved.z = ahead->z;
    for (unsigned rest = unsafe | cycling; rest;) {
        int lane = 31 - __builtin_clz(rest);
        rest ^= 1U << lane;
        if (cycling >> lane & 1)
            store_interior(run, group, lane, pixels[lane], run->n + steps, SAMPLE_CYCLE);
        remove_lane(live, index * LANES + lane);
    }
}

/* Takes the live pixels through an even number of steps with no test. */
static void iterate_unrolled(Run *run, int steps, bool save)
{
    for (int first = pad_groups(&run->live, UNROLLED_WIDTH); (first -= UNROLLED_WIDTH) >= 0;) {
        const Group *groups = &run->live.groups[first];
        Orbit ahead[UNROLLED_WIDTH];
#if FAMILY == FAMILY_FORMULA
        switch (run->precompiled) {
            FOR_EACH_DIRECT_TAPE(UNROLLED_CASE)
        default:
            __builtin_unreachable();
        }
#else
        unrolled_groups(ahead, groups, steps, NULL);
#endif
        for (int k = UNROLLED_WIDTH - 1; k >= 0; k--)
            sort_unrolled(run, first + k, &ahead[k], steps, save);
    }
}

static void doubt_all(Run *run)
{
    size_t groups = (size_t)(run->live.count + LANES - 1) / LANES;
    memcpy(run->doubtful.groups, run->live.groups, groups * sizeof(Group));
    memcpy(run->doubtful.pixels, run->live.pixels, groups * LANES * sizeof(int));
    run->doubtful.count = run->live.count;
    run->live.count = 0;
}

KERNEL_FN int state_numbers(const Run *run)
{
    return direct_state_numbers(traits_of(&run->slice), DERIVATIVES);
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
#if WITH_DERIVATIVES
    group->statistics = statistics_at_start();
    for (int lane = 0; run->n > 0 && lane < LANES; lane++)
        statistics_copy_state(&group->statistics, lane, &run->slice, &run->buffers, pixels[lane],
                              false);
#endif
    for (int lane = 0; run->n > 0 && lane < LANES; lane++) {
        const scalar *state =
            (scalar *)run->buffers.states + (size_t)pixels[lane] * (size_t)state_numbers(run);
        for (int field = 0; field < state_numbers(run); field++)
            group->fields[field][lane] = state[field];
    }
#if FAMILY == FAMILY_FORMULA
    if (run->n == 0 && formula_has_start(&run->slice))
        formula_step(&group->orbit, &group->parameter, &run->slice, &run->buffers, FORM_START,
                     PHASE_OF_START);
#endif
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

static void store_live(Run *run)
{
    for (int index = 0; index < run->live.count; index++) {
        Group *group = &run->live.groups[index / LANES];
        int pixel = run->live.pixels[index];
        if (run->slice.count_base + run->n == run->slice.limit) {
            store_interior(run, group, index % LANES, pixel, run->n, SAMPLE_AT_LIMIT);
            continue;
        }
        scalar *state = (scalar *)run->buffers.states + (size_t)pixel * (size_t)state_numbers(run);
        for (int field = 0; field < state_numbers(run); field++)
            state[field] = group->fields[field][index % LANES];
#if WITH_DERIVATIVES
        statistics_copy_state(&group->statistics, index % LANES, &run->slice, &run->buffers, pixel,
                              true);
#endif
        store_pending(&run->slice, &run->buffers, pixel);
    }
}

/* Longer as the pixels age, and with many divisors, so that short cycles show at once. */
static int block_length(int n)
{
    return n < 56 ? 12 : n < 200 ? 24 : n < 1000 ? 60 : n < 4000 ? 120 : 240;
}

static void iterate(Run *run, bool is_tuned, const atomic_bool *cancelled)
{
    /* The first steps are tested, and leave an even number. */
    int until = run->n + run->slice.steps;
    int steps = int_min(run->slice.steps, FIRST_STEPS + run->slice.steps % 2);
    bool in_blocks = (FAMILY == FAMILY_QUADRATIC || (is_tuned && run->precompiled >= 0)) &&
                     !statistics_wanted(&run->slice, STATISTICS_OF_ORBIT);
    run->finds_cycles = false;
    iterate_checked(run, steps, true);
    run->n += steps;
    for (int saved_age = 0; run->n < until && run->live.count > 0; run->n += steps) {
        if (*cancelled)
            return;
        int block = whole_rounds(block_length(run->n), traits_of(&run->slice));
        steps = int_min(block, until - run->n);
        int age = run->n - run->slice.steps_done;
        bool save = steps < 60 || age - saved_age >= saved_age / 2;
        saved_age = save ? age : saved_age;
        run->finds_cycles = is_tuned && !in_blocks && steps == block;
        if (in_blocks)
            iterate_unrolled(run, steps, save);
        else
            doubt_all(run);
        iterate_checked(run, steps, save || in_blocks);
    }
    store_live(run);
}

static void direct(const Launch *launch, int first, int end, const atomic_bool *cancelled)
{
    Run run;
    run.slice = launch->params.slice;
    run.buffers = launch->buffers.slice;
    run.n = run.slice.steps_done;
    run.live.count = run.doubtful.count = 0;
    FormulaTraits traits = traits_of(&run.slice);
    run.live.is_simple = run.doubtful.is_simple = !traits.has_w && !traits.keeps_move;
    run.live.has_statistics = run.doubtful.has_statistics =
        statistics_wanted(&run.slice, STATISTICS_OF_ORBIT);
#if FAMILY == FAMILY_FORMULA
    Interpreter interpreter = {.launch = launch};
    run.buffers.interpreter = &interpreter;
    run.precompiled =
        traits.escape_is_final ? find_precompiled(launch, FORM_DIRECT, 1) : NOT_PRECOMPILED;
#endif
    for (int index = first; index < end; index += LANES)
        load_group(&run, launch, index, int_min(LANES, end - index));
    if (FAMILY == FAMILY_QUADRATIC && !WITH_DERIVATIVES && !run.slice.julia && run.n == 0)
        drop_known_interior(&run);
    iterate(&run, launch->kernel == KERNEL_TUNED, cancelled);
#if FAMILY == FAMILY_FORMULA
    interpreter_close(&interpreter);
#endif
}

static void peak(const Launch *launch, int first, int end, const atomic_bool *cancelled)
{
    for (int pixel = first; pixel < end && !*cancelled; pixel += LANES) {
        if (mask_bits(
                real_above(peak_run(peak_seed(pixel), launch->params.slice.steps), real_all(1))))
            launch->buffers.slice.lengths[0] = 0;
    }
}

const Routines ROUTINES = {{[KERNEL_PLAIN] = FAMILY == FAMILY_FORMULA ? direct : NULL,
                            [KERNEL_TUNED] = direct,
                            [KERNEL_PERTURBED] = perturbed,
                            [KERNEL_PEAK] = peak,
                            [KERNEL_PAINT] = PAINT_ROUTINE}};
