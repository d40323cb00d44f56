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

KERNEL_FN void choose_linear_factors(BlaFactors *factors, const Bla *bla, Mask lanes)
{
    factors->a = complex_choose(lanes, point_all(bla->a), factors->a);
    factors->b = complex_choose(lanes, point_all(bla->b), factors->b);
    factors->a_exponent = integer_choose(lanes, bla->a_exponent, factors->a_exponent);
    factors->b_exponent = integer_choose(lanes, bla->b_exponent, factors->b_exponent);
}

KERNEL_FN void choose_factors(BlaFactors *factors, const Bla *bla, int formula, Mask lanes)
{
    choose_linear_factors(&factors[0], &bla[0], lanes);
    if (built_in_mirrors(formula))
        choose_linear_factors(&factors[1], &bla[1], lanes);
    factors->square = complex_choose(lanes, point_all(bla->square), factors->square);
    factors->cube = complex_choose(lanes, point_all(bla->cube), factors->cube);
    factors->range.delta_exponent =
        integer_choose(lanes, bla->range.delta_exponent, factors->range.delta_exponent);
}

/* The lanes that are at the same point go through its BLAs together, which needs no gathers. */
KERNEL_FN void pack_take_bla(const PackSet *set, Pack *pack)
{
    const ReferenceBuffers *reference = &set->buffers.reference;
    int formula = formula_of(&set->slice);
    PerturbedState *state = &pack->pixel.state;
    BlaFactors factors[2] = {0};
    Mask found = mask_all(false);
    integer points = state->cursor.index;
    for (Mask waiting = pack_used(pack); mask_any(waiting);) {
        int point = (int)points[first_lane(waiting)];
        Mask lanes = waiting & integer_equal(points, point);
        waiting ^= lanes;
        for (int entry = reference->bla_index[point].longest; entry > 0 && mask_any(lanes);) {
            const Bla *bla = bla_entry(reference, entry);
            entry = bla->range.shorter;
            Mask holds = lanes & bla_holds(bla->range, bla->length, state->delta,
                                           pack->pixel.offset, state->steps_left);
            if (!mask_any(holds))
                continue;
            if (mask_any(found))
                choose_factors(factors, bla, formula, holds);
            else
                choose_factors(factors, bla, formula, mask_all(true));
            state->cursor.index = integer_choose(holds, bla->range.end, state->cursor.index);
            state->steps_left =
                count_choose(holds, count_subtract(state->steps_left, count_all(bla->length)),
                             state->steps_left);
            lanes ^= holds;
            found |= holds;
        }
    }
    if (mask_any(found))
        perturbed_apply_bla(&pack->pixel, formula, factors, found);
}

/* As perturbed_locate, with no gathers if all the pixels are at one point. */
KERNEL_FN PerturbedPoint pack_locate(const Pack *pack, const ReferenceBuffers *reference)
{
    const PerturbedState *state = &pack->pixel.state;
    int index = (int)state->cursor.index[first_lane(pack_used(pack))];
    if (mask_any(pack_used(pack) & mask_not(integer_equal(state->cursor.index, index))))
        return perturbed_locate(state, reference);
    OrbitInfo info = reference->info[index];
    ComplexExp value = floatexp_of(point_all(((const OrbitPoint *)reference->points)[index]),
                                   integer_all(info.exponent));
    return (PerturbedPoint){value, floatexp_add(value, state->delta),
                            integer_all(REAL_BITS == 64 ? info.gap : 1)};
}

/* Rebases the pixels that need it, and stores those that are finished. */
KERNEL_FN void pack_test(const PackSet *set, Pack *pack)
{
    const SliceParams *slice = &set->slice;
    PerturbedState *state = &pack->pixel.state;
    PerturbedPoint *point = &pack->point;
    Mask live = pack_used(pack);
    *point = pack_locate(pack, &set->buffers.reference);
    Mask escaped = live & perturbed_escapes(floatexp_plain(point->z), slice);
    if (mask_any(escaped))
        store_escaped_lanes(set, pack, escaped);
    live ^= escaped;
    perturbed_visit(state, point->z, live & mask_not(integer_equal((integer)state->trips, 0)));
    Mask rebases = live & (perturbed_should_rebase(point->z, state->delta) |
                           cursor_at_end(state->cursor, slice));
    if (mask_any(rebases))
        perturbed_rebase(state, point, slice, rebases);
    Mask interior = live & (count_is_zero(state->steps_left) | perturbed_cycles(state));
    if (mask_any(interior))
        store_interior_lanes(set, pack, interior);
    live ^= interior;
    perturbed_count_trip(state);
    pack->work += TRIP_COST;
    pack->used = integer_choose(live, 1, 0);
    pack->undecided = live;
}

/* Returns whether an AT suits any lane. */
KERNEL_FN bool pack_enter_at(const PackSet *set, Pack *pack)
{
    const PerturbedState *state = &pack->pixel.state;
    AtRun *run = &pack->at;
    Mask lanes = pack->undecided & cursor_is_rebased(state->cursor, &set->slice);
    for (int entry = set->slice.reference.at_count - 1; entry >= 0 && mask_any(lanes); entry--) {
        const At *at = set->buffers.reference.at_table + entry;
        Mask suits = lanes & at_suits(at, state->delta, pack->pixel.offset, state->steps_left);
        if (!mask_any(suits))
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

KERNEL_FN void pack_floatexp_run(const PackSet *set, Pack *pack, Mask lanes)
{
    const SliceParams *slice = &set->slice;
    PerturbedState *state = &pack->pixel.state;
    PerturbedPoint point = pack->point;
    ComplexExp fold = perturbed_fold(state, slice, &set->buffers.reference);
    for (int steps = 1; mask_any(lanes); steps++) {
        perturbed_floatexp_step(&pack->pixel, formula_of(slice), &point, fold, lanes);
        Mask arrived = lanes & integer_equal(point.gap, steps);
        cursor_advance(&state->cursor, arrived);
        lanes ^= arrived;
        if (!mask_any(lanes) || REAL_BITS == 32)
            break;
        Mask stops = lanes & perturbed_replay(state, slice, &point, &fold);
        if (mask_any(stops))
            perturbed_rebase(state, &point, slice, stops);
        lanes ^= stops;
        perturbed_visit(state, point.z, lanes);
        pack->work = integer_choose(lanes, pack->work + FLOATEXP_STEP_COST, pack->work);
    }
}

/* Steps until one of the lanes stops or rebases. The others follow one of these along the orbit. */
KERNEL_FN NativeStep native_steps(NativeRun *run, const SliceParams *slice,
                                  const ReferenceBuffers *reference, Mask lanes)
{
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
        NativeStep step = native_step(run, slice, next, threshold);
        if (mask_any(lanes & (step.rebases | step.ends)))
            return step;
        step.rebases = mask_all(false);
        native_continue(run, step, slice);
    }
}

/* Copies what native_end reads. */
KERNEL_FN void native_keep(NativeRun *to, const NativeRun *from, Mask lanes)
{
    to->delta = complex_choose(lanes, from->delta, to->delta);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        to->derivatives[derivative] =
            complex_choose(lanes, from->derivatives[derivative], to->derivatives[derivative]);
    to->min_norm = real_choose(lanes, from->min_norm, to->min_norm);
#endif
    to->cursor.index = integer_choose(lanes, from->cursor.index, to->cursor.index);
    to->steps = integer_choose(lanes, from->steps, to->steps);
}

KERNEL_FN void pack_native_run(const PackSet *set, Pack *pack, Mask lanes)
{
    const SliceParams *slice = &set->slice;
    NativeRun run;
    native_begin(&run, &pack->pixel, slice, pack->point.reference, lanes);
    NativeRun last = {.cursor = run.cursor};
    for (Mask running = lanes; mask_any(running);) {
        NativeStep step = native_steps(&run, slice, &set->buffers.reference, running);
        native_keep(&last, &run, running);
        running &= mask_not(step.ends);
        native_continue(&run, step, slice);
    }
    native_end(&last, &pack->pixel.state, lanes);
    pack->work += last.steps;
}

/* Takes trips until the pack has to wait for a run of AT, or pixels leave it sparse. */
static void pack_advance(const PackSet *restrict set, Pack *restrict pack)
{
    for (;;) {
        Mask native =
            pack->undecided &
            perturbed_fits_native(&pack->pixel.state, formula_of(&set->slice), &pack->point);
        if (mask_any(pack->undecided ^ native))
            pack_floatexp_run(set, pack, pack->undecided ^ native);
        if (mask_any(native))
            pack_native_run(set, pack, native);
        pack->undecided = mask_all(false);

        Mask pending = pack_used(pack) & integer_at_most(set->slice.steps, pack->work);
        if (mask_any(pending))
            store_pending_lanes(set, pack, pending);
        if (mask_bits(pack_used(pack)) != pack->repacked && pack_is_sparse(pack))
            return;

        pack_take_bla(set, pack);
        pack_test(set, pack);
        if (FAMILY == FAMILY_QUADRATIC && pack_enter_at(set, pack))
            return;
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
    while (repack(&set)) {
        for (int index = 0; index < PACKS && !*cancelled; index++) {
            if (mask_any(pack_used(&set.packs[index])))
                pack_advance(&set, &set.packs[index]);
        }
        if (*cancelled)
            return;
        if (FAMILY == FAMILY_QUADRATIC)
            take_at_runs(&set);
    }
}

#endif
