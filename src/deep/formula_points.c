#include "deep/formula_points.h"

#include "base/util.h"
#include "formula/infinity.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_FORMULA_POINTS = 1 << (31 - POINT_SIBLING_SHIFT),
    MAX_STORED_PAIRS = 1 << 25,
    FAR_EXPONENT = 60, /* of the distance to a critical point that there is none of */
    AT_BAILOUT = NO_CRITICAL_POINT - 1,
    LARGE_Z_EXPONENT = 4,
};

static int row_length(const FormulaPoints *points)
{
    return 2 * points->program->point_pairs;
}

/* Until the points are laid out, `rebase` holds the index of the critical point, or AT_BAILOUT. */
static bool store(FormulaPoints *points, const FormulaPoint *point, int flags, Error *error)
{
    Reference *reference = points->reference;
    if (reference->links.count == MAX_FORMULA_POINTS || points->rows.count / 2 > MAX_STORED_PAIRS)
        return reference_too_long(reference, error);
    RealExp *row = array_extend(&points->rows, sizeof *row, row_length(points));
    PointLinks *links = array_extend(&reference->links, sizeof *links, 1);
    BlaIndex *index = array_extend(&reference->bla_index, sizeof *index, 1);
    if (!row || !links || !index)
        return reference_too_long(reference, error);
    for (int number = 0; number < row_length(points); number++)
        row[number] = number < point->count ? point->numbers[number] : real_exp_from_plain(0);
    RealExp *critical = row + 2 * (size_t)program_critical_pair(points->program);
    if (!reference->traits.centred)
        floatexp_to_parts(critical, point->from_critical);
    if (point->at_bailout)
        critical[1] = point->excess;
    *links = (PointLinks){point->at_bailout ? AT_BAILOUT : point->critical,
                          flags | (point->phase - PHASE_OF_START) << POINT_PHASE_SHIFT};
    *index = (BlaIndex){0};
    return true;
}

static bool take_run(FormulaPoints *points, Error *error)
{
    int steps = bla_next_cut(points->sizes, points->waiting, MAX_FORMULA_RUN / 2, MAX_FORMULA_RUN);
    BlaRun run = {points->sizes[0], points->steps[0], segment_empty(), points->cut + 1,
                  points->cut + steps};
    for (int step = 1; step < steps; step++)
        segment_append(&run.segment, points->reference->traits, &points->steps[step]);
    points->cut += steps;
    points->waiting -= steps;
    memmove(points->steps, points->steps + steps, (size_t)points->waiting * sizeof *points->steps);
    memmove(points->sizes, points->sizes + steps, (size_t)points->waiting * sizeof *points->sizes);
    points->bla.reference = points->reference;
    return bla_add_run(&points->bla, &run, error);
}

bool formula_points_end(FormulaPoints *points, const FormulaPoint *point, Error *error)
{
    bool has_steps = points->waiting > 0;
    bool ok = store(points, point, POINT_IS_LAST | POINT_IS_EXTREME, error);
    while (ok && points->waiting > 0)
        ok = take_run(points, error);
    ok = ok && (!has_steps || bla_finish(&points->bla, error));
    for (int height = 0; height <= points->bla.top; height++)
        points->bla.levels[height].count = 0;
    points->bla.top = 0;
    points->cut = formula_points_count(points);
    return ok;
}

bool formula_points_add(FormulaPoints *points, const FormulaPoint *point, const Segment *step,
                        Error *error)
{
    if (!store(points, point, 0, error))
        return false;
    points->steps[points->waiting] = *step;
    points->sizes[points->waiting++] = step->series_radius;
    return points->waiting <= MAX_FORMULA_RUN || take_run(points, error);
}

void formula_points_block_last(FormulaPoints *points)
{
    if (points->waiting == 0)
        return;
    Segment *step = &points->steps[points->waiting - 1];
    step->delta_radius = step->series_radius = points->sizes[points->waiting - 1] = BLA_BLOCKED;
}

void formula_points_link_sibling(FormulaPoints *points, int point, int sibling)
{
    ((PointLinks *)points->reference->links.items)[point].flags |= sibling << POINT_SIBLING_SHIFT;
}

/* Whether plain floats might overflow on it, or else lose what a large Z then multiplies. */
static bool is_extreme(RealExp number, int bits, bool z_is_large)
{
    int bound = bits == 32 ? 30 : 200;
    return !isfinite(number.mantissa) || number.exponent > bound ||
           (z_is_large && number.exponent < -2 * bound && number.mantissa != 0);
}

/* A subnormal number would be slow, and is too small to matter. */
static double plain_of(RealExp number, int bits)
{
    return number.exponent < (bits == 32 ? -120 : -1000) ? 0 : real_exp_plain(number);
}

static void put_pair(const Reference *reference, int index, const RealExp *pair, int bits)
{
    ((OrbitPoint64 *)reference->points.items)[index] =
        (OrbitPoint64){plain_of(pair[0], bits), plain_of(pair[1], bits)};
    ((OrbitPoint64 *)reference->mantissas.items)[index] =
        (OrbitPoint64){pair[0].mantissa, pair[1].mantissa};
    ((ExponentPair *)reference->exponents.items)[index] =
        (ExponentPair){pair[0].exponent, pair[1].exponent};
}

static void lay_out_point(const FormulaPoints *points, const CriticalSet *set, int point, int bits,
                          bool extreme)
{
    const Reference *reference = points->reference;
    RealExp *row = (RealExp *)points->rows.items + (size_t)point * (size_t)row_length(points);
    PointLinks *links = (PointLinks *)reference->links.items + point;
    int critical_pair = reference->traits.centred ? -1 : program_critical_pair(points->program);
    int start = links->rebase < 0 ? -1 : set->points[links->rebase].start;
    extreme |= links->rebase == AT_BAILOUT;
    links->rebase = links->rebase == AT_BAILOUT ? POINT_AT_BAILOUT : int_max(start, 0);
    int z_exponent = int_max(row[0].exponent, row[1].exponent);
    bool z_is_large = z_exponent > LARGE_Z_EXPONENT;
    extreme |= z_exponent >= points->max_plain_exponent;
    for (int pair = 0; pair < points->program->point_pairs; pair++, row += 2) {
        if (pair == critical_pair && start < 0)
            row[0] = real_exp_of(1, FAR_EXPONENT);
        if (pair != critical_pair)
            extreme |= is_extreme(row[0], bits, z_is_large) || is_extreme(row[1], bits, z_is_large);
        put_pair(reference, pair * reference->layout.plane_length + point, row, bits);
    }
    bool is_start = (links->flags >> POINT_PHASE_SHIFT & POINT_PHASE_MASK) == 0;
    links->flags |= extreme || is_start ? POINT_IS_EXTREME : 0;
    unsigned *threshold = &((BlaIndex *)reference->bla_index.items)[point].threshold;
    unsigned floor = reference_threshold(64, 2 * FORMULA_NATIVE_FLOOR(bits));
    *threshold = links->flags & POINT_IS_EXTREME ? UINT_MAX
                 : *threshold > floor            ? *threshold
                                                 : floor;
}

bool formula_points_lay_out(FormulaPoints *points, const CriticalSet *set, const RealExp *uniforms,
                            Error *error)
{
    Reference *reference = points->reference;
    ReferenceLayout *layout = &reference->layout;
    int bits = reference_takes_fp64(reference) ? 64 : 32;
    points->max_plain_exponent =
        reference->traits.unbounded ? plain_range(points->program, bits) : INT_MAX;
    layout->plane_length = formula_points_count(points);
    layout->uniforms = points->program->point_pairs * layout->plane_length;
    int uniform_pairs = divide_up(points->program->reference_uniforms.output_count, 2);
    int pairs = layout->uniforms + uniform_pairs;
    if (!array_extend(&reference->points, sizeof(OrbitPoint64), pairs) ||
        !array_extend(&reference->mantissas, sizeof(OrbitPoint64), pairs) ||
        !array_extend(&reference->exponents, sizeof(ExponentPair), pairs))
        return reference_too_long(reference, error);
    bool extreme = false;
    for (int pair = 0; pair < uniform_pairs; pair++, uniforms += 2) {
        put_pair(reference, layout->uniforms + pair, uniforms, bits);
        extreme |= is_extreme(uniforms[0], bits, false) || is_extreme(uniforms[1], bits, false);
    }
    for (int point = 0; point < layout->plane_length; point++)
        lay_out_point(points, set, point, bits, extreme);
    return true;
}
