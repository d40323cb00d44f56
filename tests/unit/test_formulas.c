/* The parser against C's own complex arithmetic, on expressions made at random. */
#include "support/truth.h"

#include "deep/dynamics.h"
#include "render/warps.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef double complex Value;

static Value modulus(Value a)
{
    return cabs(a);
}

static Value real_part(Value a)
{
    return creal(a);
}

static Value imaginary_part(Value a)
{
    return cimag(a);
}

static Value cotangent(Value a)
{
    return 1 / ctan(a);
}

static Value square(Value a)
{
    return a * a;
}

static Value flip(Value a)
{
    return cimag(a) + creal(a) * I;
}

static const struct {
    const char *name;
    Value (*apply)(Value);
} FUNCTIONS[] = {
    {"conj", conj},    {"abs", modulus},    {"Re", real_part},        {"im", imaginary_part},
    {"exp", cexp},     {"log", clog},       {"sqrt", csqrt},          {"sin", csin},
    {"cos", ccos},     {"tan", ctan},       {"SINH", csinh},          {"cosh", ccosh},
    {"tanh", ctanh},   {"cot", cotangent},  {"sqr", square},          {"flip", flip},
    {"cabs", modulus}, {"real", real_part}, {"imag", imaginary_part}, {"asin", casin},
    {"acos", cacos},   {"atan", catan},     {"asinh", casinh},        {"acosh", cacosh},
    {"atanh", catanh},
};

typedef struct {
    Text text;
    Value z, c;
    uint64_t *seed;
    bool awkward; /* it meets a pole, a cut or a huge number, where rounding decides */
} Maker;

static int pick(Maker *maker, int count)
{
    return (int)(random_fraction(maker->seed) * count);
}

static Value make_leaf(Maker *maker)
{
    int kind = pick(maker, 6);
    double number = (1 + pick(maker, 20)) / 8.0;
    if (kind < 4)
        text_add(&maker->text, "%s", kind == 0 ? "c" : "z");
    else
        text_add(&maker->text, "%g%s", number, kind == 4 ? "i" : "");
    return kind == 0 ? maker->c : kind < 4 ? maker->z : kind == 4 ? number * I : number;
}

static Value combine(char sign, Value a, Value b)
{
    switch (sign) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    default:
        return cpow(a, b);
    }
}

static Value watched(Maker *maker, Value a)
{
    maker->awkward |= !(cabs(a) > 1e-3 && cabs(a) < 30) || (creal(a) < 0 && fabs(cimag(a)) < 1e-3);
    return a;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static Value make(Maker *maker, int depth)
{
    int kind = depth == 0 ? 0 : pick(maker, 8);
    if (kind == 0)
        return make_leaf(maker);
    int function = pick(maker, LENGTH(FUNCTIONS));
    text_add(&maker->text, "%s(", kind <= 2 ? FUNCTIONS[function].name : "");
    Value result = watched(maker, make(maker, depth - 1));
    if (kind <= 2) {
        /* The inverse functions have their cuts along the axes. */
        maker->awkward |= FUNCTIONS[function].name[0] == 'a' &&
                          fmin(fabs(creal(result)), fabs(cimag(result))) < 1e-3;
        result = FUNCTIONS[function].apply(result);
    } else if (kind == 3) {
        int power = pick(maker, 10) - 3;
        text_add(&maker->text, "^%d", power);
        result = cpow(result, power);
    } else {
        char sign = "+-*/^"[pick(maker, 5)];
        text_add(&maker->text, " %c ", sign);
        result = combine(sign, result, watched(maker, make(maker, depth - 1)));
    }
    text_add(&maker->text, ")");
    return result;
}

static Program *compile(const char *text)
{
    Error error;
    Program *program = program_compile(&(FormulaSource){text, .start = "0"}, &error);
    assert_works(program != NULL);
    return program;
}

static Value run(const Tape *tape, Value z, Value c, Value *derivatives)
{
    const Value inputs[TAPE_INPUTS / 2] = {0, z, 0, c, 1, 0, 0.5, I, 0, -I};
    double *values = malloc((size_t)tape->length * sizeof *values);
    tape_run(tape, (const double *)inputs, NULL, values);
    Value outputs[3];
    for (int index = 0; index < 3; index++) {
        const int *parts = &tape->outputs[OUTPUT_Z + index * STATE_NUMBERS];
        outputs[index] = values[parts[0]] + values[parts[1]] * I;
    }
    free(values);
    memcpy(derivatives, outputs + 1, 2 * sizeof *outputs);
    return outputs[0];
}

static void check_expression(const Maker *maker, const Tape *tape, Value expected)
{
    const double h = 1e-6;
    Value derivatives[2], unused[2];
    Value value = run(tape, maker->z, maker->c, derivatives);
    if (!(cabs(value - expected) < 1e-9))
        fail_msg("%s is off by %g", maker->text.chars, cabs(value - expected));
    for (int up = 0; up < 2; up++) {
        Value dz = up ? h * I : h;
        Value dc = up ? -h * I : h / 2;
        Value derivative = (run(tape, maker->z + dz, maker->c + dc, unused) -
                            run(tape, maker->z - dz, maker->c - dc, unused)) /
                           (2 * h);
        if (!(cabs(derivatives[up] - derivative) < 1e-4 * (1 + cabs(derivative))))
            fail_msg("the derivative of %s is off by %g", maker->text.chars,
                     cabs(derivatives[up] - derivative));
    }
}

static void test_random_expressions_and_their_derivatives(void **state)
{
    (void)state;
    uint64_t seed = 11;
    int checked = 0;
    for (int round = 0; round < 4000; round++) {
        double parts[4];
        for (int part = 0; part < 4; part++)
            parts[part] = 3 * random_fraction(&seed) - 1.5;
        Maker maker = {.z = parts[0] + parts[1] * I, .c = parts[2] + parts[3] * I, .seed = &seed};
        Value expected = watched(&maker, make(&maker, 1 + round % 4));
        if (!maker.awkward) {
            Program *program = compile(maker.text.chars);
            check_expression(&maker, &program->direct[1][1], expected);
            program_destroy(program);
            checked++;
        }
        text_free(&maker.text);
    }
    assert_true(checked > 1500);
}

static void test_precedence_and_the_edges_of_functions(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double re, im;
    } cases[] = {
        {"-z^2", -4, 0},       {"z^3^z", 512, 0},
        {"8/z/z", 2, 0},       {"1-z-z", -3, 0},
        {"z^-1*3", 1.5, 0},    {"3z(z+i)", 12, 6},
        {"2*-z", -4, 0},       {"z**2 \u2212 .5e1j", 4, -5},
        {"c^2.5", 0, 0},       {"c^(1+i)", 0, 0},
        {"sqrt(c)", 0, 0},     {"sqrt(-2z)", 0, 2},
        {"tan(500i*z)", 0, 1}, {"exp(i*pi*z/2)", -1, 0},
        {"if(z<2,1,i)", 0, 1}, {"if(z<=2,1,i)", 1, 0},
        {"if(z>2,1,i)", 0, 1}, {"if(z>=2,1,i)", 1, 0},
        {"arg(-z)/pi", 1, 0},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Program *program = compile(cases[index].text);
        Value value = run(&program->direct[1][1], 2, 0, (Value[2]){0});
        program_destroy(program);
        assert_near(creal(value), cases[index].re, 1e-9);
        assert_near(cimag(value), cases[index].im, 1e-9);
    }
}

static void test_what_equals_a_built_in_becomes_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"c + Z*Z", "z^2+c"},
        {"(z+1)^2 - 2z - 1 + c", "z^2+c"},
        {"(3z^2+3c)/3", "z^2+c"},
        {"re(z)^2-im(z)^2+2i*re(z)*im(z)+c", "z^2+c"},
        {"z z z+c", "z^3+c"},
        {"((z^2)^2)^2+c", "z^8+c"},
        {"conj(z^2)+c", "tricorn"},
        {" Burning Ship\n", "burning-ship"},
        {"re(z^2)+i*abs(im(z^2))+c", "burning-ship"},
        {"(abs(re(z))-abs(im(z))*i)^2+c", "upright-ship"},
        {"abs(re(z))^2-im(z)^2+2i*re(z)*im(z)+c;z^2+c", NULL},
        {"z^2+c;z^2+c", "z^2+c"},
        {"Ship 5", "ship-5"},
        {"magnet1", "magnet-1"},
        {"z^2+c+1e-29", NULL},
        {"0.1", NULL},
        {"z^9+c", NULL},
        {"z^3/z+c", NULL},
        {"z^2+conj(c)", NULL},
        {"(abs(re(z))+i*im(z))^2+c", NULL},
        {"z^2+c+abs(abs(re(z))-1)-abs(re(z))+1", NULL},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Formula formula;
        Error error;
        assert_works(formula_parse(&formula, cases[index][0], &error));
        assert_string_equal(formula.text, cases[index][cases[index][1] != NULL]);
    }
}

static void test_a_refusal_points_at_its_column(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"z+i=c", "column 4: give only"},
        {"", "column 1: a number"},
        {"z^2+", "column 5: a number"},
        {"z \u2212 foo(z)", "column 5: unknown function"},
        {"(z+c", "column 5: an operator"},
        {"z+c)", "column 4: this bracket"},
        {"sin z", "column 5: a function"},
        {"z+(1,2)", "column 5: write a complex"},
        {"1/2z", "column 4: this may be"},
        {"newtn", "not a named formula"},
        {"ship-33", "not a named formula"},
        {"z 2", "column 3: an operator"},
        {"z+1e999", "column 3: a number is at most"},
        {"z+log(0)", "undefined"},
        {"z;exit(1)", "column 3: unknown function"},
        {"if(z,1,2)", "column 5: write a choice"},
    };
    Formula formula = formula_of_power(3);
    Error error;
    for (int index = 0; index < LENGTH(cases); index++)
        assert_refused(formula_parse(&formula, cases[index][0], &error), cases[index][1]);
    char text[10001] = "";
    memset(text, '(', 10000);
    assert_refused(formula_parse(&formula, text, &error), "at most 4096");
    snprintf(text + 33, 40, "z%s", ")))))))))))))))))))))))))))))))))");
    assert_refused(formula_parse(&formula, text, &error), "column 34: brackets and powers nest");
    assert_string_equal(formula.text, "z^3+c");
    text[strlen(text) - 1] = '\0';
    assert_works(formula_parse(&formula, text + 1, &error));
    Text many = {0};
    for (int term = 2; term < 300; term++)
        text_add(&many, "+asin(%dz)", term);
    assert_refused(formula_parse(&formula, many.chars, &error), "operations; use fewer");
    text_free(&many);
}

static int colour_gap(uint32_t a, uint32_t b)
{
    int gap = 0;
    for (int shift = 0; shift < 24; shift += 8)
        gap = int_max(gap, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    return gap;
}

/* Three ways to one picture: with the formula's own code if it has any, interpreted, and by
 * perturbation. The colours follow the derivatives. */
static void test_compiled_interpreted_and_perturbed_pictures_agree(void **state)
{
    (void)state;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    static const char *const formulas[] = {
        "upright-ship", "burning-ship", "tricorn", "z^2+c",   "z^3+c",
        "z^4+c",        "z^7+c",        "z^8+c",   "buffalo", "z^2+c;conj(z)^3+c",
        "phoenix",      "nova",         "spider",  "sine",    "barnsley-3",
        "magnet-1",     "z^2.5+c"};
    for (int index = 0; index < 2 * LENGTH(formulas); index++) {
        Scene scene = scene_of("--formula=%s %s --iterations=40 --precision=f64 --colouring=relief",
                               formulas[index / 2],
                               index % 2 ? "--mandelbrot --center=0.1,0.05" : "--julia=0.3,-0.7");
        Image built_in = image_draw(device, &scene, (RenderOptions){0});
        const RenderOptions others[] = {{.typed = true},
                                        {.precision = &(Precision){64, .perturbed = true}}};
        for (int way = 0; way < LENGTH(others); way++) {
            Image other = image_draw(device, &scene, others[way]);
            int unlike = 0;
            for (int pixel = 0; pixel < 96 * 64; pixel++)
                unlike += (int)sample_escape_count(other.samples[pixel]) !=
                              (int)sample_escape_count(built_in.samples[pixel]) ||
                          colour_gap(other.pixels[pixel], built_in.pixels[pixel]) > 1;
            if (unlike > 3)
                fail_msg("%s, way %d: %d pixels differ", scene.view.formula.text, way, unlike);
            image_free(&other);
        }
        image_free(&built_in);
        scene_destroy(&scene);
    }
    device_close(device);
}

/* With c = 0 the smooth count is a smooth function of |z|, whatever the power. */
static void test_high_powers_have_no_bands(void **state)
{
    (void)state;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    static const char *const formulas[] = {"z^3+c", "z^8+c", "z^12+c"};
    for (int index = 0; index < LENGTH(formulas); index++) {
        Scene scene = scene_of("--formula=%s --julia=0 --center=2,0 --zoom=4000 --size=1900x1 "
                               "--precision=f32 --cycle-length=8",
                               formulas[index]);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        assert_true((int)sample_escape_count(image.samples[0]) >
                    (int)sample_escape_count(image.samples[1899]));
        for (int pixel = 1; pixel < 1900; pixel++)
            assert_in_range(colour_gap(image.pixels[pixel - 1], image.pixels[pixel]), 0, 4);
        image_free(&image);
        scene_destroy(&scene);
    }
    device_close(device);
}

static void test_idle_lanes(void **state)
{
    (void)state;
    Sample samples[4][12];
    for (int pixel = 0; pixel < 48; pixel++)
        samples[pixel / 12][pixel % 12] = (Sample){SAMPLE_ESCAPED, 5, 10};
    samples[1][2] = (Sample){SAMPLE_CYCLE, 0, 330};
    Warps warps;
    Error error;
    assert_works(warps_measure(&warps, 8, samples[0], 12, 4, &error));
    assert_near(warps.idle[0], 1 - 640.0 / (32 * 330), 1e-6);
    assert_near(warps.idle[1], 0.5, 1e-6);
    assert_near(warps.idle_fraction, 1 - 800.0 / (32 * 340), 1e-9);
    free(warps.idle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_expressions_and_their_derivatives),
        cmocka_unit_test(test_precedence_and_the_edges_of_functions),
        cmocka_unit_test(test_what_equals_a_built_in_becomes_it),
        cmocka_unit_test(test_a_refusal_points_at_its_column),
        cmocka_unit_test(test_compiled_interpreted_and_perturbed_pictures_agree),
        cmocka_unit_test(test_high_powers_have_no_bands),
        cmocka_unit_test(test_idle_lanes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
