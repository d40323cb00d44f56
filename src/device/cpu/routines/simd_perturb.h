/* The perturbed kernel in SIMD: each lane takes the trips that perturbed_pixel gives one pixel.
 *
 * A pack starts as a tile of neighbours, which are mostly at the same point of the reference, so
 * that one load serves all lanes. Packs go on one at a time, since each then takes nearly the same
 * branches as the one before: that gains more than having several in flight. Only the runs of AT
 * are taken for several at once. */
#ifndef DEVICE_CPU_ROUTINES_SIMD_PERTURB_H
#define DEVICE_CPU_ROUTINES_SIMD_PERTURB_H

#include "device/cpu/routines/simd_pack.h"

KERNEL_FN Complex point_all(OrbitPoint point)
{
    return complex_make(real_all(point.re), real_all(point.im));
}

/* A precompiled tape. The loops that take one are inlined where it is a constant. */
#if FAMILY == FAMILY_FORMULA
typedef void CompiledStep(const TapeMemory *memory, const real *inputs, real *outputs);
#else
typedef void CompiledStep(void);
#endif

/* For these lanes; or for all, if it is the first. */
KERNEL_FN void choose_factors(BlaFactors *factors, const Bla *bla, int entries, Mask lanes,
                              bool first)
{
#define CHOOSE(choose, field, value) \
    factors->field = first ? (value) : choose(lanes, value, factors->field)
    CHOOSE(complex_choose, square, point_all(bla->square));
    CHOOSE(complex_choose, cube, point_all(bla->cube));
    CHOOSE(integer_choose, range.delta_exponent, integer_all(bla->range.delta_exponent));
    UNROLL
    for (int entry = 0; entry < entries; entry++, factors++, bla++) {
        CHOOSE(complex_choose, a, point_all(bla->a));
        CHOOSE(complex_choose, b, point_all(bla->b));
        CHOOSE(integer_choose, a_exponent, integer_all(bla->a_exponent));
        CHOOSE(integer_choose, b_exponent, integer_all(bla->b_exponent));
    }
}

/* The lanes that are at the same point go through its BLAs together, which needs no gathers. */
KERNEL_FN void take_bla(const PackSet *set, Pack *pack, FormulaTraits traits)
{
    const ReferenceBuffers *reference = &set->buffers.reference;
    PerturbedState *state = &pack->pixel.state;
    BlaFactors factors[FAMILY == FAMILY_FORMULA ? MAX_BLA_ENTRIES : 1];
    choose_factors(factors, bla_entry(reference, 0), bla_entries(traits), mask_all(true), true);
    Mask found = mask_all(false);
    integer points = state->cursor.index;
    for (Mask waiting = pack_used(pack); mask_any(waiting);) {
        int point = (int)points[first_lane(waiting)];
        Mask lanes = waiting & integer_equal(points, point);
        waiting ^= lanes;
        for (int entry = reference->bla_index[point].longest; entry > 0 && mask_any(lanes);) {
            const Bla *bla = bla_entry(reference, entry);
            int tried = entry;
            entry = bla->range.shorter;
            Mask holds = lanes & bla_holds(bla->range, bla->length, state->delta,
                                           pack->pixel.offset, state->steps_left);
            if (!mask_any(holds))
                continue;
            perturbed_add_skipped(&pack->pixel, &set->slice, &set->buffers, tried, holds);
            if (mask_any(found))
                choose_factors(factors, bla, bla_entries(traits), holds, false);
            else
                choose_factors(factors, bla, bla_entries(traits), holds, true);
            state->cursor.index = integer_choose(holds, bla->range.end, state->cursor.index);
            state->steps_left =
                count_choose(holds, count_subtract(state->steps_left, count_all(bla->length)),
                             state->steps_left);
            lanes ^= holds;
            found |= holds;
        }
    }
    if (mask_any(found))
        perturbed_apply_bla(&pack->pixel, traits, factors, found);
}

/* The commonest kinds have copies of their own, which keep the factors in registers. */
KERNEL_FN void pack_take_bla(const PackSet *set, Pack *pack)
{
    FormulaTraits traits = traits_of(&set->slice);
    if (traits.has_w)
        take_bla(set, pack, traits);
    else if (traits.mirrors)
        take_bla(set, pack, (FormulaTraits){.mirrors = true});
    else
        take_bla(set, pack, quadratic_traits());
}

/* As perturbed_locate, with no gathers if all the pixels are at one point. */
KERNEL_FN PerturbedPoint pack_locate(const PackSet *set, Pack *pack)
{
    PerturbedState *state = &pack->pixel.state;
    int index = integer_in_first(pack_used(pack), state->cursor.index);
#if FAMILY == FAMILY_FORMULA
    state->cursor.index = integer_choose(pack_used(pack), state->cursor.index, index);
#else
    const ReferenceBuffers *reference = &set->buffers.reference;
    if (!mask_any(pack_used(pack) & mask_not(integer_equal(state->cursor.index, index)))) {
        OrbitInfo info = reference->info[index];
        ComplexExp value = floatexp_of(point_all(((const OrbitPoint *)reference->points)[index]),
                                       integer_all(info.exponent));
        return (PerturbedPoint){value, floatexp_add(value, state->delta),
                                integer_all(REAL_BITS == 64 ? info.gap : 1)};
    }
#endif
    return perturbed_locate(state, &set->slice, &set->buffers);
}

/* Rebases the pixels that need it, and stores those that are finished. */
KERNEL_FN void pack_test(const PackSet *set, Pack *pack)
{
    const SliceParams *slice = &set->slice;
    PerturbedState *state = &pack->pixel.state;
    PerturbedPoint *point = &pack->point;
    Mask live = pack_used(pack);
    *point = pack_locate(set, pack);
    Complex z = perturbed_plain(state, point, slice, &set->buffers);
    Mask escaped = live & perturbed_ends(state, z, slice);
    if (mask_any(escaped))
        store_escaped_lanes(set, pack, z, escaped);
    live ^= escaped;
    perturbed_visit(state, point->z, live & perturbed_has_moved(state, slice));
    perturbed_settle(state, point, slice, &set->buffers, live);
    Mask interior =
        live & (count_is_zero(state->steps_left) | perturbed_cycles(state, traits_of(slice)));
    if (mask_any(interior))
        store_interior_lanes(set, pack, interior);
    live ^= interior;
    perturbed_count_trip(state);
    pack->work += TRIP_COST;
    pack->used = integer_choose(live, 1, 0);
    pack->undecided = live;
}

#if FAMILY == FAMILY_QUADRATIC
STATIC_ASSERT((int)PACKS == AT_RUNS);

/* Returns whether an AT suits any lane. */
KERNEL_FN bool pack_enter_at(const PackSet *set, Pack *pack)
{
    const PerturbedState *state = &pack->pixel.state;
    AtRun *run = &pack->at;
    Mask lanes = pack->undecided & cursor_is_rebased(state->cursor, &set->slice);
    for (int entry = set->slice.reference.at_count - 1; entry >= 0 && mask_any(lanes); entry--) {
        const At *at = set->buffers.reference.at_table + entry;
        Mask suits = lanes & at_suits(at, state->delta, pack->pixel.offset, state->steps_left);
        if (!mask_any(suits) || !at_keeps_statistics(at, &set->slice))
            continue;
        if (!mask_any(pack->in_at)) {
            run->n = integer_all(0);
            run->going = run->cycles = mask_all(false);
        }
        Orbit orbit;
        Parameter parameter;
        perturbed_enter_at(&pack->pixel, at, &orbit, &parameter);
        run->orbit = orbit_choose(suits, orbit, run->orbit);
        run->parameter.c = complex_choose(suits, parameter.c, run->parameter.c);
#if WITH_DERIVATIVES
        run->parameter.derivatives[0] =
            complex_choose(suits, parameter.derivatives[0], run->parameter.derivatives[0]);
#endif
        FOR_EACH_LANE(suits)
            run->max_n[lane] = at_max_periods(at, count_in_lane(state->steps_left, lane));
        run->cycles |= suits & at_known_interior(state->delta, parameter.c);
        run->going |= suits & mask_not(at_refuses(parameter.c));
        pack->at_entry = integer_choose(suits, entry, pack->at_entry);
        pack->in_at |= suits;
        lanes ^= suits;
    }
    return mask_any(pack->in_at);
}

KERNEL_FN void pack_leave_at(const PackSet *set, Pack *pack)
{
    PerturbedState *state = &pack->pixel.state;
    const AtRun *run = &pack->at;
    Mask moved = integer_below(0, run->n);
    for (Mask waiting = moved; mask_any(waiting);) {
        int entry = (int)pack->at_entry[first_lane(waiting)];
        const At *at = set->buffers.reference.at_table + entry;
        Mask lanes = waiting & integer_equal(pack->at_entry, entry);
        waiting ^= lanes;
        perturbed_leave_at(state, at, &run->orbit, lanes);
        FOR_EACH_LANE(lanes)
            count_set_lane(&state->steps_left, lane,
                           count_in_lane(state->steps_left, lane) - run->n[lane] * at->period);
    }
    perturbed_save(state, run->cycles);
    pack->work += integer_choose(run->cycles, 0, run->n / AT_STEPS_PER_STEP);
    pack->in_at = mask_all(false);
    pack->undecided &= mask_not(moved | run->cycles);
}

KERNEL_FN void take_at_runs(PackSet *set)
{
    AtRun *runs[PACKS];
    int count = 0;
    for (Pack *pack = set->packs; pack < set->packs + PACKS; pack++) {
        if (mask_any(pack->in_at))
            runs[count++] = &pack->at;
    }
    at_iterate(runs, count);
    for (Pack *pack = set->packs; pack < set->packs + PACKS; pack++) {
        if (mask_any(pack->in_at))
            pack_leave_at(set, pack);
    }
}
#endif

KERNEL_FN NativeStep compiled_native_step(NativeRun *run, const SliceParams *slice,
                                          const SliceBuffers *buffers, Complex next,
                                          natural threshold, CompiledStep *compiled)
{
#if FAMILY == FAMILY_FORMULA
    if (compiled) {
        real inputs[USED_INPUTS], outputs[USED_OUTPUTS];
        TapeMemory memory = native_inputs(run, slice, buffers, inputs);
        compiled(&memory, inputs, outputs);
        return native_outputs(run, slice, memory, outputs, next, threshold);
    }
#endif
    (void)compiled;
    return native_step(run, slice, buffers, next, threshold);
}

/* Steps until one of the lanes stops or rebases. The others follow one of these along the orbit. */
KERNEL_FN NativeStep native_steps(NativeRun *run, const SliceParams *slice,
                                  const SliceBuffers *buffers, Mask lanes, CompiledStep *compiled)
{
    const ReferenceBuffers *reference = &buffers->reference;
    int index = (int)run->cursor.index[first_lane(lanes)];
    run->cursor.index = integer_choose(lanes, run->cursor.index, index);
    bool together = mask_bits(integer_equal(run->cursor.index, index)) == ALL_LANES;
    for (;;) {
        index++;
        cursor_advance(&run->cursor, mask_all(true));
        Complex next;
        natural threshold;
        if (together) {
            next = point_all(((const OrbitPoint *)reference->points)[index]);
            threshold = top_word_all(reference->bla_index[index].threshold);
        } else {
            next = cursor_native(run->cursor, reference);
            threshold = bla_threshold(reference, run->cursor);
        }
        NativeStep step = compiled_native_step(run, slice, buffers, next, threshold, compiled);
        if (mask_any(lanes & (step.rebases | step.ends)))
            return step;
        step.rebases = mask_all(false);
        native_continue(run, step, slice, buffers);
    }
}

/* Copies what native_end reads. */
KERNEL_FN void native_keep(NativeRun *to, const NativeRun *from, const SliceParams *slice,
                           Mask lanes)
{
    orbit_keep(&to->orbit, &from->orbit, lanes, traits_of(slice));
#if WITH_DERIVATIVES
    statistics_keep(&to->statistics, &from->statistics, slice, lanes);
#endif
    to->cursor.index = integer_choose(lanes, from->cursor.index, to->cursor.index);
    to->steps = integer_choose(lanes, from->steps, to->steps);
}

/* For lanes in one phase. Returns those that have taken a step. */
KERNEL_FN Mask native_run(const PackSet *set, Pack *pack, const SliceParams *slice, int phase,
                          Mask lanes, CompiledStep *compiled)
{
    NativeRun run;
    native_begin(&run, &pack->pixel, slice, pack->point.reference, phase, lanes);
    NativeRun last;
    orbit_copy(&last.orbit, &run.orbit);
#if WITH_DERIVATIVES
    last.statistics = run.statistics;
#endif
    last.cursor = run.cursor;
    last.steps = run.steps;
    for (Mask running = lanes; mask_any(running);) {
        NativeStep step = native_steps(&run, slice, &set->buffers, running, compiled);
        native_undo(&run, step, slice, running & step.ends);
        native_keep(&last, &run, slice, running);
        running &= mask_not(step.ends);
        native_continue(&run, step, slice, &set->buffers);
    }
    native_end(&last, &pack->pixel, slice, lanes);
    pack->work += last.steps;
    return FAMILY == FAMILY_FORMULA ? integer_below(0, last.steps) : lanes;
}

#if FAMILY == FAMILY_FORMULA
/* What a run reads of the slice, with traits that the compiler can see. */
KERNEL_FN SliceParams centred_slice(const SliceParams *slice, int phases)
{
    SliceParams known;
    known.escape_norm = slice->escape_norm;
    known.tolerance_norm = slice->tolerance_norm;
    known.reference = slice->reference;
    known.c = slice->c;
    if (WITH_DERIVATIVES)
        known.statistics = slice->statistics;
    known.traits = (FormulaTraits){.phases = phases, .centred = true};
    return known;
}

#define NATIVE_RUN_OF(number, hash)                                             \
    static Mask native_run_##number(const PackSet *set, Pack *pack, Mask lanes) \
    {                                                                           \
        const SliceParams slice = centred_slice(&set->slice, 1);                \
        return native_run(set, pack, &slice, 0, lanes, precompiled_##number);   \
    }
FOR_EACH_NATIVE_TAPE(NATIVE_RUN_OF)
#endif

/* A precompiled formula has a copy of the loop, and the other centred ones share a plain copy. */
KERNEL_FN Mask pack_native_run(const PackSet *set, Pack *pack, int phase, Mask lanes)
{
#if FAMILY == FAMILY_FORMULA
#define LIST_RUN(number, hash) [number] = native_run_##number,
    static Mask (*const runs[])(const PackSet *, Pack *, Mask) = {FOR_EACH_NATIVE_TAPE(LIST_RUN)};
    if (set->precompiled != NOT_PRECOMPILED)
        return runs[set->precompiled](set, pack, lanes);
    if (set->slice.traits.centred && !set->slice.traits.keeps_move) {
        const SliceParams slice = centred_slice(&set->slice, set->slice.traits.phases);
        return native_run(set, pack, &slice, phase, lanes, NULL);
    }
#endif
    return native_run(set, pack, &set->slice, phase, lanes, NULL);
}

/* Takes trips until the pack has to wait for a run of AT, or pixels leave it sparse. */
static void pack_advance(const PackSet *restrict set, Pack *restrict pack)
{
    for (;;) {
        Mask native =
            pack->undecided & perturbed_fits_native(&pack->pixel.state, &set->slice, &pack->point);
        integer phases = perturbed_phase(&pack->point, &set->slice);
        while (mask_any(native)) {
            int phase = integer_in_first(native, phases);
            Mask same = native & integer_equal(phases, phase);
            pack->undecided ^= pack_native_run(set, pack, phase, same);
            native ^= same;
        }
        if (mask_any(pack->undecided))
            pack->work += perturbed_slow_run(&pack->pixel, &set->slice, &set->buffers, pack->point,
                                             pack->undecided);
        pack->undecided = mask_all(false);
#if FAMILY == FAMILY_FORMULA
        perturbed_test_attraction(&pack->pixel, &set->slice, &set->buffers, pack_used(pack));
#endif

        Mask pending = pack_used(pack) & integer_at_most(set->slice.steps, pack->work);
        if (mask_any(pending))
            store_pending_lanes(set, pack, pending);
        if (mask_bits(pack_used(pack)) != pack->repacked && pack_is_sparse(pack))
            return;

        pack_take_bla(set, pack);
        pack_test(set, pack);
#if FAMILY == FAMILY_QUADRATIC
        if (pack_enter_at(set, pack))
            return;
#endif
    }
}

static void perturbed(const Launch *launch, int first, int end, const atomic_bool *cancelled)
{
    PackSet set;
    set.slice = launch->params.slice;
    set.buffers = launch->buffers.slice;
    set.next = first;
    set.end = end;
    memset(set.packs, 0, sizeof set.packs);
#if FAMILY == FAMILY_FORMULA
    Interpreter interpreter = {.launch = launch};
    set.buffers.interpreter = &interpreter;
    set.precompiled = set.slice.traits.escape_is_final ? find_precompiled(launch, FORM_NATIVE, 1)
                                                       : NOT_PRECOMPILED;
#endif
    while (!*cancelled && repack(&set)) {
        for (int index = 0; index < PACKS && !*cancelled; index++) {
            if (mask_any(pack_used(&set.packs[index])))
                pack_advance(&set, &set.packs[index]);
        }
#if FAMILY == FAMILY_QUADRATIC
        take_at_runs(&set);
#endif
    }
#if FAMILY == FAMILY_FORMULA
    interpreter_close(&interpreter);
#endif
}

#endif
