#include "deep/long_orbit.h"

#include <float.h>

void long_orbit_init(LongOrbit *orbit, const Dynamics *dynamics, bool with_derivatives)
{
    *orbit = (LongOrbit){dynamics, .with_derivatives = with_derivatives};
    long_state_init(&orbit->state);
    long_state_init(&orbit->next);
}

void long_orbit_destroy(LongOrbit *orbit)
{
    for (int line = 0; line < MAX_LINES; line++) {
        long_tape_destroy(&orbit->runs[line]);
        tape_destroy(&orbit->tapes[line]);
    }
    long_state_destroy(&orbit->state);
    long_state_destroy(&orbit->next);
}

void long_orbit_forget_c(LongOrbit *orbit)
{
    for (int line = 0; line < MAX_LINES; line++)
        orbit->runs[line].fixed_bits = 0;
}

void long_orbit_set_plain(LongOrbit *orbit, Complex z, Complex c)
{
    const double numbers[VARIABLE_NUMBERS] = {z.re, z.im, 0, 0, c.re, c.im};
    for (int number = 0; number < VARIABLE_NUMBERS; number++) {
        mpfr_set_prec(orbit->state.numbers[number], DBL_MANT_DIG);
        mpfr_set_d(orbit->state.numbers[number], numbers[number], MPFR_RNDN);
    }
    long_orbit_forget_c(orbit);
}

void long_orbit_start(LongOrbit *orbit, const Point *point, long bits)
{
    const Dynamics *dynamics = orbit->dynamics;
    long_orbit_set_plain(orbit, complex_zero(), complex_zero());
    long_state_set(&orbit->state, dynamics->julia ? LONG_Z : LONG_C, point, bits);
    if (dynamics->julia)
        long_state_set(&orbit->state, LONG_C, &dynamics->view->c, bits);
    orbit->bits = bits;
    orbit->phase = dynamics->julia ? 0 : PHASE_OF_START;
    if (!dynamics->julia)
        long_orbit_step(orbit);
}

const LongTape *long_orbit_evaluate(LongOrbit *orbit, int phase, long bits)
{
    Program *program = orbit->dynamics->program;
    int line = line_of_phase(&program->parsed, phase);
    if (!orbit->tapes[line].length) {
        orbit->tapes[line] = program_exact_tape(program, line, orbit->with_derivatives);
        long_tape_init(&orbit->runs[line], &orbit->tapes[line], orbit->dynamics);
    }
    long_tape_run(&orbit->runs[line], &orbit->state, bits, orbit->flips);
    return &orbit->runs[line];
}

static Factor derivative_by(const LongTape *run, int variable)
{
    RealExp parts[4];
    for (int part = 0; part < 4; part++)
        parts[part] = real_exp_of_long(long_tape_output(run, STATE_NUMBERS + 2 * variable + part));
    return factor_of_columns(floatexp_of_parts(parts[0], parts[1]),
                             floatexp_of_parts(parts[2], parts[3]));
}

void long_orbit_step(LongOrbit *orbit)
{
    const LongTape *run = long_orbit_evaluate(orbit, orbit->phase, orbit->bits);
    if (orbit->with_derivatives) {
        orbit->by_z = derivative_by(run, LONG_Z);
        orbit->by_c = derivative_by(run, LONG_C);
    }
    long_tape_next_state(run, &orbit->next);
    for (int number = 0; number < STATE_NUMBERS; number++)
        mpfr_swap(orbit->state.numbers[number], orbit->next.numbers[number]);
    orbit->phase = next_phase(orbit->phase, orbit->dynamics->program->traits);
}
