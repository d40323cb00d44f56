#include "deep/map.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

void map_open(Map *map, const Program *program)
{
    *map = (Map){program, .phases = program ? program->traits.phases : 1};
    size_t length = 0;
    for (int line = 0; program && line < program->parsed.line_count; line++)
        length += (size_t)program->direct[1][line].length;
    if (program) {
        map->values = xmalloc(length * sizeof *map->values);
        map->factors = xmalloc(length * sizeof *map->factors);
    }
}

void map_close(Map *map)
{
    free(map->values);
    free(map->factors);
}

static const Tape *tape_of(const Map *map, int phase, bool with_derivatives)
{
    return &map->program->direct[with_derivatives][line_of_phase(&map->program->parsed, phase)];
}

static MapState run(const Map *map, const MapState *z, const Dual *c, bool with_derivatives,
                    const double *factors)
{
    const Tape *tape = tape_of(map, z->phase, with_derivatives);
    const Complex inputs[TAPE_INPUTS / 2] = {
        {0, 0},
        z->value,
        z->w.value,
        c->value,
        z->derivatives[0],
        z->w.derivatives[0],
        c->derivatives[0],
        z->derivatives[1],
        z->w.derivatives[1],
        c->derivatives[1],
    };
    tape_run(tape, (const double *)inputs, factors, map->values);
    Complex next[3 * STATE_NUMBERS / 2] = {{0, 0}};
    for (int output = OUTPUT_Z; output < tape->output_count; output += 2)
        next[output / 2] = complex_make(map->values[tape->outputs[output]],
                                        map->values[tape->outputs[output + 1]]);
    return (MapState){next[0],
                      {next[2], next[4]},
                      {next[1], {next[3], next[5]}},
                      next_phase(z->phase, map->program->traits)};
}

MapState map_formula_step(const Map *map, const MapState *z, const Dual *c)
{
    return run(map, z, c, true, NULL);
}

bool map_jumps_at(const Map *map, MapState z, Complex c)
{
    const Tape *tape = tape_of(map, z.phase, false);
    Complex at = run(map, &z, &(Dual){.value = c}, false, NULL).value;
    bool is_singular = false;
    for (int index = 0; index < tape->length; index++) {
        const Operation *step = &tape->operations[index];
        is_singular |= (step->kind == OP_LOG ||
                        (step->kind == OP_ATAN2 && map->values[step->operands[1]] == 0)) &&
                       map->values[step->operands[0]] == 0;
    }
    if (!is_singular)
        return false;
    double nudge = fmax(0x1p-120, 0x1p-50 * sqrt(complex_norm(z.value)));
    z.value = complex_scale_add(complex_make(1, 0.625), nudge, z.value);
    return !(squared_distance(at, run(map, &z, &(Dual){.value = c}, false, NULL).value) < 0x1p-60);
}

/* From -1 to 1, by Knuth's linear congruential generator. */
static double random_error(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-52 - 1;
}

/* The relative error of the index-th constant: of a usual size, since it is never drawn again. */
static double constant_error(int index)
{
    static const double errors[] = {0.5, -0.35, -0.6, 0.4, 0.3};
    return errors[index % 5];
}

static Complex rounding_of_c(Complex c)
{
    return complex_make(c.re * constant_error(0), c.im * constant_error(1));
}

/* Stochastic arithmetic: the step is taken again with every operation's result a little off. So
 * cancellation, and large terms that the formula hides, count as they do in the kernels. */
static Complex trial_rounding(const Map *map, const MapState *z, Complex c, double roundoff,
                              uint64_t *seed)
{
    const Tape *tape = tape_of(map, z->phase, false);
    for (int index = 0; index < tape->length; index++) {
        bool uniform = tape->operations[index].kind == OP_UNIFORM;
        map->factors[index] = 1 + roundoff * (uniform ? constant_error(index) : random_error(seed));
    }
    Dual rounded_c = {.value = complex_scale_add(rounding_of_c(c), roundoff, c)};
    Complex exact = run(map, z, &(Dual){.value = c}, false, NULL).value;
    Complex rounded = run(map, z, &rounded_c, false, map->factors).value;
    return complex_scale(complex_scale_add(exact, -1, rounded), 1 / roundoff);
}

/* A trial whose error is no longer small has understated it, as beside a pole whose terms cancel.
 */
static Complex formula_rounding(const Map *map, const MapState *z, Complex c, uint64_t *seed)
{
    const double coarse = 0x1p-32, fine = 0x1p-50;
    Complex error = trial_rounding(map, z, c, coarse, seed);
    return complex_norm(complex_scale(error, coarse)) > 1 ? trial_rounding(map, z, c, fine, seed)
                                                          : error;
}

/* A power of z plus c has no hidden terms, and so needs no trial. */
Complex map_rounding(const Map *map, const MapState *z, Complex c, uint64_t *seed)
{
    if (map->program && !map->program->traits.escape_is_final)
        return formula_rounding(map, z, c, seed);
    double degree = map->program ? map->program->degree : 2;
    double norm = complex_norm(z->value);
    double size =
        sqrt((degree - 1) * (degree == 2 ? norm * norm : pow(norm, degree)) + complex_norm(c));
    double re = random_error(seed);
    return complex_scale_add(complex_make(re, random_error(seed)), size, rounding_of_c(c));
}

int map_cost(const Map *map)
{
    double operations = 0;
    for (int phase = 0; map->program && phase < map->phases; phase++)
        operations += tape_cost(tape_of(map, phase, true));
    return 1 + (int)(2 * operations / map->phases);
}
