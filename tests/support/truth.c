#include "support/truth.h"

#include <math.h>
#include <mpc.h>
#include <stdlib.h>
#include <string.h>

enum {
    STACK_DEPTH = 12,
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

static struct {
    const char *text, *postfix, *start;
} taught;

void truth_teach(const char *text, const char *postfix, const char *start)
{
    taught.text = text;
    taught.postfix = postfix;
    taught.start = start;
}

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
static void raise_to(mpc_ptr z, long power, mpc_t *spare)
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

static bool is_word(const char *word, const char *name)
{
    return strcspn(word, " ") == strlen(name) && strncmp(word, name, strlen(name)) == 0;
}

/* Returns false if the word is no function of one number. */
static bool apply_function(const char *word, mpc_t a)
{
    static const struct {
        const char *name;
        int (*apply)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
    } functions[] = {{"sin", mpc_sin},   {"cos", mpc_cos},   {"tan", mpc_tan},
                     {"exp", mpc_exp},   {"sinh", mpc_sinh}, {"cosh", mpc_cosh},
                     {"tanh", mpc_tanh}, {"log", mpc_log},   {"sqrt", mpc_sqrt},
                     {"conj", mpc_conj}, {"atan", mpc_atan}, {"asinh", mpc_asinh}};
    for (int index = 0; index < LENGTH(functions); index++) {
        if (is_word(word, functions[index].name)) {
            if (mpfr_zero_p(mpc_imagref(a)))
                mpfr_set_zero(mpc_imagref(a), 1);
            functions[index].apply(a, a, MPC_RNDNN);
            return true;
        }
    }
    if (is_word(word, "im"))
        mpfr_set(mpc_realref(a), mpc_imagref(a), MPFR_RNDN);
    else if (is_word(word, "abs"))
        mpc_abs(mpc_realref(a), a, MPFR_RNDN);
    else if (!is_word(word, "re"))
        return false;
    mpfr_set_zero(mpc_imagref(a), 1);
    return true;
}

/* One point's orbit. */
typedef struct {
    const Scene *scene;
    mpc_t z, before, c, stack[STACK_DEPTH];
    i64 n;
    double complex *points; /* may be NULL */
} TrueOrbit;

/* Returns the change in the stack's height. `top` is its first free place. */
/* NOLINTNEXTLINE(readability-function-cognitive-complexity): MPFR's macros branch */
static int apply_word(const char *word, mpc_t *top, TrueOrbit *orbit)
{
    static const char signs[] = "+-*/";
    static int (*const operators[])(mpc_ptr, mpc_srcptr, mpc_srcptr,
                                    mpc_rnd_t) = {mpc_add, mpc_sub, mpc_mul, mpc_div};
    if (strchr(signs, *word) && strcspn(word, " ") == 1) {
        operators[strchr(signs, *word) - signs](top[-2], top[-2], top[-1], MPC_RNDNN);
        return -1;
    }
    if (*word == '^') {
        raise_to(top[-2], mpfr_get_si(mpc_realref(top[-1]), MPFR_RNDN), top - 1);
        return -1;
    }
    if (is_word(word, "pow")) {
        mpc_pow(top[-2], top[-2], top[-1], MPC_RNDNN);
        return -1;
    }
    if (is_word(word, "negative?")) {
        mpc_swap(top[-3], mpfr_sgn(mpc_realref(top[-3])) < 0 ? top[-2] : top[-1]);
        return -2;
    }
    if (is_word(word, "=z") || is_word(word, "=c")) {
        mpc_set(word[1] == 'z' ? orbit->z : orbit->c, top[-1], MPC_RNDNN);
        return word[1] == 'z' ? 0 : -1;
    }
    if (top > orbit->stack && apply_function(word, top[-1]))
        return 0;
    if (*word == 'z' || *word == 'c') {
        mpc_set(*top,
                is_word(word, "zprev") ? orbit->before
                : *word == 'z'         ? orbit->z
                                       : orbit->c,
                MPC_RNDNN);
    } else {
        mpc_set_si_si(*top, 0, *word == 'i', MPC_RNDNN);
        if (is_word(word, "pi"))
            mpfr_const_pi(mpc_realref(*top), MPFR_RNDN);
        else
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

/* Up to the end, or to a semicolon. */
static void run_postfix(const char *word, TrueOrbit *orbit)
{
    mpc_ptr kept = orbit->stack[STACK_DEPTH - 2];
    mpc_set(kept, orbit->z, MPC_RNDNN);
    for (int height = 0; *(word += strspn(word, " ")) && *word != ';'; word += strcspn(word, " ")) {
        height += apply_word(word, orbit->stack + height, orbit);
        assert_in_range(height, 1, STACK_DEPTH - 4);
    }
    mpc_swap(orbit->before, kept);
    mpc_set(orbit->z, orbit->stack[0], MPC_RNDNN);
    flush_if_tiny(mpc_realref(orbit->z));
    flush_if_tiny(mpc_imagref(orbit->z));
}

static bool is_taught(const Formula *formula)
{
    return taught.text && formula_is(formula, taught.text);
}

static void step_formula(TrueOrbit *orbit)
{
    const Formula *formula = &orbit->scene->view.formula;
    bool upright = formula_is(formula, "upright-ship");
    bool ship = upright || formula_is(formula, "burning-ship");
    if (!is_taught(formula) && (formula->power || ship || formula_is(formula, "tricorn"))) {
        if (ship) {
            mpfr_abs(mpc_realref(orbit->z), mpc_realref(orbit->z), MPFR_RNDN);
            mpfr_abs(mpc_imagref(orbit->z), mpc_imagref(orbit->z), MPFR_RNDN);
        }
        if (upright || (!ship && !formula->power))
            mpc_conj(orbit->z, orbit->z, MPC_RNDNN);
        raise_to(orbit->z, int_max(formula->power, 2), orbit->stack);
        mpc_add(orbit->z, orbit->z, orbit->c, MPC_RNDNN);
        return;
    }
    const KnownFormula *known = KNOWN_FORMULAS;
    while (known->text && !formula_is(formula, known->text))
        known++;
    const char *postfix = is_taught(formula) ? taught.postfix : known->postfix;
    assert_non_null(postfix);
    int phases = 1;
    for (const char *at = postfix; *at; at++)
        phases += *at == ';';
    for (i64 phase = orbit->n % phases; phase > 0; phase--)
        postfix = strchr(postfix, ';') + 1;
    run_postfix(postfix, orbit);
}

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
    long bits = lround(fmin(view->formula.degree, is_taught(&view->formula) ? 4 : 9) *
                       (fmax(view_finest_depth(view), 0) + 12)) +
                136;
    *orbit = (TrueOrbit){.scene = scene};
    mpc_ptr z = orbit->z, c = orbit->c;
    mpc_init2(z, bits);
    mpc_init2(c, bits);
    mpc_init2(orbit->before, bits);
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
    if (!view->julia && is_taught(&view->formula))
        run_postfix(taught.start, orbit);
    mpc_set_si(orbit->before, 0, MPC_RNDNN);
}

static void orbit_end(TrueOrbit *orbit)
{
    mpc_clear(orbit->z);
    mpc_clear(orbit->c);
    mpc_clear(orbit->before);
    for (int index = 0; index < STACK_DEPTH; index++)
        mpc_clear(orbit->stack[index]);
}

/* Whether the next step is longer than the last, as it is beside a repelling fixed point. */
static bool is_leaving(TrueOrbit *orbit)
{
    mpc_t z, before;
    mpc_init2(z, mpc_get_prec(orbit->z));
    mpc_init2(before, mpc_get_prec(orbit->z));
    mpc_set(z, orbit->z, MPC_RNDNN);
    mpc_set(before, orbit->before, MPC_RNDNN);
    step_formula(orbit);
    mpc_sub(orbit->stack[0], orbit->z, z, MPC_RNDNN);
    mpc_sub(orbit->stack[1], z, before, MPC_RNDNN);
    bool leaving = mpc_cmp_abs(orbit->stack[0], orbit->stack[1]) > 0;
    mpc_swap(orbit->z, z);
    mpc_swap(orbit->before, before);
    mpc_clear(z);
    mpc_clear(before);
    return leaving;
}

/* Returns the count, or -1 if it gets to step `until` without escaping. */
static i64 orbit_run(TrueOrbit *orbit, i64 until)
{
    double tolerance = view_tolerance(&orbit->scene->view, orbit->scene->precision);
    for (double complex last = INFINITY;; orbit->n++) {
        double complex z = mpc_get_dc(orbit->z, MPC_RNDNN);
        if (orbit->points)
            orbit->points[orbit->n] = z;
        double radius = orbit->scene->view.unbounded ? INFINITY : orbit->scene->escape_radius;
        bool outside = !(cabs(z) <= radius);
        if (fabs(cabs(z) - radius) < 1e-9 * radius) {
            mpc_abs(mpc_realref(orbit->stack[0]), orbit->z, MPFR_RNDN);
            outside = mpfr_cmp_d(mpc_realref(orbit->stack[0]), radius) > 0;
        }
        if (outside || (cabs(z - last) < tolerance &&
                        (orbit->scene->view.tolerance > 0 || !is_leaving(orbit))))
            return orbit->n;
        if (orbit->n == until)
            return -1;
        last = z;
        step_formula(orbit);
    }
}

int true_orbit(const Scene *scene, double x, double y, double complex *c, double complex *points)
{
    TrueOrbit orbit;
    orbit_begin(&orbit, scene, x, y);
    orbit.points = points;
    *c = mpc_get_dc(orbit.c, MPC_RNDNN);
    i64 count = orbit_run(&orbit, scene->iterations);
    orbit_end(&orbit);
    return (int)count;
}

int true_count(const Scene *scene, double x, double y)
{
    double complex c = 0;
    return true_orbit(scene, x, y, &c, NULL);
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
