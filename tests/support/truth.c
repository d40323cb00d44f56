#include "support/truth.h"

#include <math.h>
#include <mpc.h>
#include <stdlib.h>
#include <string.h>

enum {
    STACK_DEPTH = 5,
};

const KnownFormula KNOWN_FORMULAS[] = {
    {"z^2+i+c", "z 2 ^ i + c +", 0, 0},
    {"z^9+c", "z 9 ^ c +", 0, 0},
    {"(z-1)^5+1+c", "z 1 - 5 ^ 1 + c +", 1, 0},
    {"z^3-3z+c", "z 3 ^ 3 z * - c +", 1, 0},
    {"z^2+z+c", "z 2 ^ z + c +", -0.5, 0},
    {"(z^2+100+c)-100", "z 2 ^ 100 + c + 100 -", 0, 0},
    {"z^22/(z^20+4)+c", "z 22 ^ z 20 ^ 4 + / c +", 0, 0},
    {"z^2+c+0.01/(z^2+3)", "z 2 ^ c + 0.01 z 2 ^ 3 + / +", 0, 0},
    {"c*z+1/sin(z)", "c z * 1 z sin / +", 0.8, 0},
    {"c*cos(z)", "c z cos *", 0, 0},
    {"z*exp(z)+c", "z z exp * c +", -1, 0},
    {0},
};

static void read_exactly(mpfr_t to, const Decimal *number)
{
    Text text = {0};
    decimal_print(&text, number);
    assert_int_equal(mpfr_set_str(to, text_string(&text), 10, MPFR_RNDN), 0);
    text_free(&text);
}

static void read_point(mpc_t to, const Point *point)
{
    read_exactly(mpc_realref(to), &point->re);
    read_exactly(mpc_imagref(to), &point->im);
}

/* By one multiplication after another. mpc_mul would round each part exactly, which is slow. */
static void raise_to(mpc_t z, long power, mpc_t spare[2])
{
    mpfr_ptr x = mpc_realref(z), y = mpc_imagref(z);
    mpfr_ptr a = mpc_realref(spare[0]), b = mpc_imagref(spare[0]);
    mpfr_ptr xb = mpc_realref(spare[1]), yb = mpc_imagref(spare[1]);
    mpc_set(spare[0], z, MPC_RNDNN);
    for (long done = 1; done < power; done++) {
        mpfr_mul(xb, x, b, MPFR_RNDN);
        mpfr_mul(yb, y, b, MPFR_RNDN);
        mpfr_mul(x, x, a, MPFR_RNDN);
        mpfr_mul(y, y, a, MPFR_RNDN);
        mpfr_sub(x, x, yb, MPFR_RNDN);
        mpfr_add(y, y, xb, MPFR_RNDN);
    }
}

static void step_built_in(int code, mpc_t z, const mpc_t c, mpc_t spare[2])
{
    if (code == FORMULA_BURNING_SHIP || code == FORMULA_UPRIGHT_SHIP) {
        mpfr_abs(mpc_realref(z), mpc_realref(z), MPFR_RNDN);
        mpfr_abs(mpc_imagref(z), mpc_imagref(z), MPFR_RNDN);
    }
    if (code == FORMULA_TRICORN || code == FORMULA_UPRIGHT_SHIP)
        mpc_conj(z, z, MPC_RNDNN);
    raise_to(z, int_max(code, 2), spare);
    mpc_add(z, z, c, MPC_RNDNN);
}

/* Returns the change in the stack's height. `top` is its first free place. */
static int apply_word(const char *word, mpc_t *top, const mpc_t z, const mpc_t c)
{
    static const char signs[] = "+-*/";
    static int (*const operators[])(mpc_ptr, mpc_srcptr, mpc_srcptr,
                                    mpc_rnd_t) = {mpc_add, mpc_sub, mpc_mul, mpc_div};
    if (strchr(signs, *word)) {
        operators[strchr(signs, *word) - signs](top[-2], top[-2], top[-1], MPC_RNDNN);
        return -1;
    }
    if (*word == '^') {
        raise_to(top[-2], mpfr_get_si(mpc_realref(top[-1]), MPFR_RNDN), top - 1);
        return -1;
    }
    if (*word == 's' || *word == 'e' || strncmp(word, "cos", 3) == 0) {
        (*word == 's' ? mpc_sin : *word == 'e' ? mpc_exp : mpc_cos)(top[-1], top[-1], MPC_RNDNN);
        return 0;
    }
    if (*word == 'z' || *word == 'c') {
        mpc_set(*top, *word == 'z' ? z : c, MPC_RNDNN);
    } else {
        mpc_set_si_si(*top, 0, *word == 'i', MPC_RNDNN);
        mpfr_strtofr(mpc_realref(*top), word, NULL, 10, MPFR_RNDN);
    }
    return 1;
}

/* MPC rounds each part exactly, which takes ever longer as one of them vanishes. */
static void flush_if_tiny(mpfr_ptr value)
{
    if (mpfr_regular_p(value) && mpfr_get_exp(value) < -2 * mpfr_get_prec(value))
        mpfr_set_zero(value, 1);
}

static void step_typed(const char *text, mpc_t z, const mpc_t c, mpc_t *stack)
{
    const KnownFormula *known = KNOWN_FORMULAS;
    while (known->text && strcmp(known->text, text) != 0)
        known++;
    assert_non_null(known->text);
    int height = 0;
    for (const char *word = known->postfix; word; word = strchr(word, ' ')) {
        word += *word == ' ';
        height += apply_word(word, stack + height, z, c);
    }
    mpc_set(z, stack[0], MPC_RNDNN);
    flush_if_tiny(mpc_realref(z));
    flush_if_tiny(mpc_imagref(z));
}

/* One point's orbit. */
typedef struct {
    const Scene *scene;
    mpc_t z, c, stack[STACK_DEPTH];
    i64 n;
} TrueOrbit;

static void turn(mpc_t z, double degrees, mpc_t scratch)
{
    if (degrees == 0)
        return;
    MPFR_DECL_INIT(angle, 128);
    MPFR_DECL_INIT(sine, 128);
    MPFR_DECL_INIT(cosine, 128);
    mpfr_const_pi(angle, MPFR_RNDN);
    mpfr_mul_d(angle, angle, degrees, MPFR_RNDN);
    mpfr_div_ui(angle, angle, 180, MPFR_RNDN);
    mpfr_sin_cos(sine, cosine, angle, MPFR_RNDN);
    mpc_set_fr_fr(scratch, cosine, sine, MPC_RNDNN);
    mpc_mul(z, z, scratch, MPC_RNDNN);
}

static void orbit_begin(TrueOrbit *orbit, const Scene *scene, double x, double y)
{
    const View *view = &scene->view;
    long bits =
        lround(fmin(view->formula.degree, 9) * (fmax(view_finest_depth(view), 0) + 12)) + 136;
    *orbit = (TrueOrbit){.scene = scene};
    mpc_ptr z = orbit->z, c = orbit->c;
    mpc_init2(z, bits);
    mpc_init2(c, bits);
    for (int index = 0; index < STACK_DEPTH; index++)
        mpc_init2(orbit->stack[index], bits);
    mpc_set_d_d(z, x - scene->width / 2.0, scene->height / 2.0 - y, MPC_RNDNN);
    turn(z, -view->stretch_angle, c);
    mpfr_mul_d(mpc_realref(z), mpc_realref(z), view->stretch, MPFR_RNDN);
    mpfr_div_d(mpc_imagref(z), mpc_imagref(z), view->stretch, MPFR_RNDN);
    turn(z, view->stretch_angle, c);
    turn(z, view->rotate, c);
    read_exactly(mpc_realref(c), &view->zoom);
    mpfr_d_div(mpc_realref(c), 4.0 / scene->height, mpc_realref(c), MPFR_RNDN);
    mpc_mul_fr(z, z, mpc_realref(c), MPC_RNDNN);
    read_point(c, &view->center);
    mpc_add(z, z, c, MPC_RNDNN);
    read_point(c, &view->c);
    if (!view->julia) {
        mpc_swap(c, z);
        mpc_set_si(z, 0, MPC_RNDNN);
    }
}

static void orbit_end(TrueOrbit *orbit)
{
    mpc_clear(orbit->z);
    mpc_clear(orbit->c);
    for (int index = 0; index < STACK_DEPTH; index++)
        mpc_clear(orbit->stack[index]);
}

/* Returns the count, or -1 if it gets to step `until` without escaping. */
static i64 orbit_run(TrueOrbit *orbit, i64 until)
{
    const Formula *formula = &orbit->scene->view.formula;
    for (;; orbit->n++) {
        if (!(cabs(mpc_get_dc(orbit->z, MPC_RNDNN)) <= orbit->scene->escape_radius))
            return orbit->n;
        if (orbit->n == until)
            return -1;
        if (formula->code == FORMULA_TYPED)
            step_typed(formula->text, orbit->z, orbit->c, orbit->stack);
        else
            step_built_in(formula->code, orbit->z, orbit->c, orbit->stack);
    }
}

int true_count(const Scene *scene, double x, double y)
{
    TrueOrbit orbit;
    orbit_begin(&orbit, scene, x, y);
    i64 count = orbit_run(&orbit, scene->iterations);
    orbit_end(&orbit);
    return (int)count;
}

/* From w = c' and w = c'^2 + c' after one and two periods. Leaves z / w in the stack's last. */
static long double complex renormalise(TrueOrbit *orbit, int period)
{
    mpc_ptr scale = orbit->stack[STACK_DEPTH - 1], c = orbit->stack[0];
    assert_int_equal(orbit_run(orbit, period), -1);
    mpc_set(scale, orbit->z, MPC_RNDNN);
    assert_int_equal(orbit_run(orbit, 2LL * period), -1);
    mpc_div(c, orbit->z, scale, MPC_RNDNN);
    mpc_sub_ui(c, c, 1, MPC_RNDNN);
    mpc_div(scale, scale, c, MPC_RNDNN);
    return mpc_get_ldc(c, MPC_RNDNN);
}

long double complex true_place_in_minibrot(const Scene *scene, double x, double y, int period)
{
    TrueOrbit orbit;
    orbit_begin(&orbit, scene, x, y);
    long double complex c = renormalise(&orbit, period);
    orbit_end(&orbit);
    return c;
}

i64 true_count_by_periods(const Scene *scene, double x, double y, int period)
{
    TrueOrbit orbit;
    orbit_begin(&orbit, scene, x, y);
    long double complex c = renormalise(&orbit, period);
    long double re = 0, im = 0;
    for (orbit.n = 0; re * re + im * im <= 4 && orbit.n + period <= scene->iterations;
         orbit.n += period) {
        long double next = re * re - im * im + creall(c);
        im = 2 * re * im + cimagl(c);
        re = next;
    }
    mpc_set_ld_ld(orbit.z, re, im, MPC_RNDNN);
    mpc_mul(orbit.z, orbit.z, orbit.stack[STACK_DEPTH - 1], MPC_RNDNN);
    i64 count = orbit_run(&orbit, scene->iterations);
    orbit_end(&orbit);
    return count;
}

void truth_compare_pixel(const Scene *scene, const Image *image, int column, int row,
                         Agreement *agreement)
{
    const double shift = 0.01;
    double x = column + 0.5;
    double y = row + 0.5;
    int count = true_count(scene, x, y);
    int drawn = (int)sample_escape_count(image->samples[row * scene->width + column]);
    bool agrees = (drawn > scene->iterations ? -1 : drawn) == count;
    bool stable =
        agrees ||
        (true_count(scene, x + shift, y) == count && true_count(scene, x - shift, y) == count &&
         true_count(scene, x, y + shift) == count && true_count(scene, x, y - shift) == count);
    agreement->probes += stable;
    agreement->wrong += stable && !agrees;
    agreement->escaped += count >= 0;
}

Agreement truth_compare(const Scene *scene, const Image *image, int tries, uint64_t *seed)
{
    Agreement agreement = {0};
    for (int tried = 0; tried < tries; tried++) {
        int column = (int)(random_fraction(seed) * scene->width);
        int row = (int)(random_fraction(seed) * scene->height);
        truth_compare_pixel(scene, image, column, row, &agreement);
    }
    return agreement;
}
