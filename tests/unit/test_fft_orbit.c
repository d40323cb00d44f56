/* The GPU's engine for reference orbits, against GMP and the CPU's engines. Each test runs with the
 * kernels on the CPU, and again on a CUDA card if there is one. */
#include "base/hash.h"
#include "support/support.h"

#include "deep/leading.h"
#include "deep/trace.h"
#include "device/source.h"
#include "driver/orbit_blocks.h"
#include "render/gpu_orbit.h"

#include <math.h>
#include <string.h>

enum {
    MAX_STEPS = 16,
    EXTRA_BITS = 2048,
};

static bool on_card;
static int launches_until_fault;
static bool fault_is_silent; /* the strips are left out, so a row waits in vain */

static bool launch_on_cpu(Device *device, const OrbitLaunch *launch, Error *error)
{
    (void)device;
    const FftOrbitParams *params = &launch->params;
    if (--launches_until_fault == 0) {
        static FftValue row[1 << 12];
        if (fault_is_silent)
            fft_row(params, &launch->buffers, row, 0, 0);
        return fault_is_silent || FAIL(error, "a staged fault");
    }
    if (params->count == 0) {
        orbit_blocks_prepare(params, &launch->buffers, 1 << params->shape.rows);
        return true;
    }
    assert_true(orbit_blocks_steps(params, &launch->buffers, fft_shared_bytes(params->shape)));
    orbit_blocks_results(params, &launch->buffers, params->count);
    return true;
}

static atomic_bool cancelled;

static Work be_cancelled(Device *device, double seconds, Error *error)
{
    (void)device;
    (void)error;
    assert_true(seconds < 0.008);
    cancelled = true;
    return WORK_BUSY;
}

static DeviceOps ops; /* the CPU's, with the orbit's kernels */

static void open_engine(GpuOrbit *orbit)
{
    Device *device =
        open_or_skip((DeviceChoice){.kind = on_card ? DEVICE_CUDA : DEVICE_CPU, .threads = 1});
    gpu_orbit_init(orbit, &device->info);
    launches_until_fault = 0;
    cancelled = false;
    if (on_card) {
        device_close(device);
        return;
    }
    ops = *device->ops;
    ops.launch_orbit = launch_on_cpu;
    device->ops = &ops;
    orbit->device = device;
    orbit->card.rate[1] = orbit->card.serial_rate[1] = 1e12;
}

/* ---- Batches ---- */

/* Each part is `whole` and a fraction: some digits of 0, and then `digit` again and again, or
 * random digits if that is 0. */
typedef struct {
    int whole, zeros, digit;
} Pattern;

typedef struct {
    Pattern re, im;
} Patterns;

static void make_part(mpz_t part, Pattern pattern, long bits, uint64_t *seed)
{
    size_t count = (size_t)(bits / FFT_DIGIT_BITS);
    uint16_t *digits = calloc(count + 1, sizeof *digits);
    assert_non_null(digits);
    digits[0] = (uint16_t)abs(pattern.whole);
    for (size_t place = 1 + (size_t)pattern.zeros; place <= count; place++)
        digits[place] = (uint16_t)(pattern.digit ? pattern.digit : 65536 * random_fraction(seed));
    mpz_init(part);
    mpz_import(part, count + 1, 1, sizeof *digits, 0, 0, digits);
    if (pattern.whole < 0)
        mpz_neg(part, part);
    free(digits);
}

static FixedPoint make_point(Patterns number, long bits, uint64_t *seed)
{
    FixedPoint z = {.bits = bits / FFT_DIGIT_BITS * FFT_DIGIT_BITS};
    make_part(z.re, number.re, z.bits, seed);
    make_part(z.im, number.im, z.bits, seed);
    return z;
}

static void true_step(FixedPoint *z, const FixedPoint *c)
{
    mpz_t sum, difference;
    mpz_inits(sum, difference, NULL);
    mpz_add(sum, z->re, z->im);
    mpz_sub(difference, z->re, z->im);
    mpz_mul(z->im, z->re, z->im);
    mpz_mul(z->re, sum, difference);
    mpz_fdiv_q_2exp(z->re, z->re, (mp_bitcnt_t)z->bits);
    mpz_fdiv_q_2exp(z->im, z->im, (mp_bitcnt_t)z->bits - 1);
    mpz_add(z->re, z->re, c->re);
    mpz_add(z->im, z->im, c->im);
    mpz_clears(sum, difference, NULL);
}

static void assert_agree(const FixedPoint *z, const FixedPoint *truth, long bits)
{
    mpz_t own, other;
    mpz_inits(own, other, NULL);
    for (int part = 0; part < 2; part++) {
        mpz_mul_2exp(own, part ? z->im : z->re, (mp_bitcnt_t)truth->bits);
        mpz_mul_2exp(other, part ? truth->im : truth->re, (mp_bitcnt_t)z->bits);
        mpz_sub(own, own, other);
        assert_true((long)mpz_sizeinbase(own, 2) <= z->bits + truth->bits - bits);
    }
    mpz_clears(own, other, NULL);
}

static void assert_leads(const LeadingPoint *point, const FixedPoint *truth, long bits)
{
    FixedPoint z;
    mpz_inits(z.re, z.im, NULL);
    leading_to_fixed(&z, point);
    size_t length = mpz_sizeinbase(mpz_cmpabs(z.re, z.im) > 0 ? z.re : z.im, 2);
    assert_true(length <= 126 && (length >= LEADING_BITS || z.bits >= bits));
    assert_agree(&z, truth, z.bits - 2 < bits ? z.bits - 2 : bits);
    mpz_clears(z.re, z.im, NULL);
}

/* Takes two batches, and checks them. Returns how many steps the engine took. */
static int check_batches(GpuOrbit *orbit, Patterns start, Patterns added, long bits, int steps)
{
    uint64_t seed = (uint64_t)bits, same_seed = seed;
    FixedPoint truth = make_point(start, bits + EXTRA_BITS, &same_seed);
    FixedPoint z = make_point(start, bits + EXTRA_BITS, &seed);
    FixedPoint c = make_point(added, bits + EXTRA_BITS, &seed);
    int taken = 0;
    bool escaped = false;
    for (int round = 0; round < 2 && !escaped; round++) {
        LeadingPoint points[MAX_STEPS];
        OrbitBatch batch = {.z = &z,
                            .c = &c,
                            .continues = round > 0,
                            .bits = bits,
                            .cpu_seconds = INFINITY,
                            .points = points,
                            .count = steps};
        Error error;
        EngineReply reply =
            orbit->engine.run(orbit, &batch, &(Progress){.cancelled = &cancelled}, &error);
        assert_works(reply != ENGINE_FAILED);
        if (reply == ENGINE_DECLINED)
            break;
        assert_in_range(batch.count, 1, steps);
        assert_true(batch.bits >= bits);
        for (int index = 0; index < batch.count; index++) {
            true_step(&truth, &c);
            assert_leads(&points[index], &truth, bits - 3L * taken++); /* errors grow by |2z| */
        }
        escaped = leading_round(&points[batch.count - 1], 0).exponent >= RANGE_EXPONENT;
    }
    if (!escaped)
        assert_agree(&z, &truth, bits - 3L * taken);
    mpz_clears(z.re, z.im, c.re, c.im, truth.re, truth.im, NULL);
    return taken;
}

static const Patterns RANDOM = {{0}, {0}};
static const Patterns SMALL = {{.zeros = 1}, {.zeros = 1}};

/* The most bits that a transform of 2^size values serves. */
static long capacity(int size)
{
    return (8L << size) - 48;
}

static void every_length_of_transform_is_right(void **state)
{
    (void)state;
    GpuOrbit orbit;
    open_engine(&orbit);
    for (int size = 10; size <= (on_card ? 22 : 19); size++) {
        int steps = size < 14 ? MAX_STEPS : size < 17 ? 3 : 1;
        Patterns start = {{.zeros = 0}, {.zeros = 1}};
        assert_int_equal(check_batches(&orbit, start, SMALL, capacity(size), steps), 2 * steps);
        assert_int_equal(orbit.launch.params.shape.rows + orbit.launch.params.shape.columns, size);
    }
    assert_true(check_batches(&orbit, RANDOM, SMALL, capacity(11) + 1, 1) > 0);
    assert_true(check_batches(&orbit, RANDOM, SMALL, 100, 1) > 0);
    gpu_orbit_destroy(&orbit);
}

static void long_runs_of_equal_digits_are_right(void **state)
{
    (void)state;
    const Pattern none = {.zeros = 1 << 20}, tiny = {.zeros = 700};
    const Patterns cases[][2] = {
        {{none, none}, {none, none}},
        {{none, none}, {tiny, none}},
        {{tiny, tiny}, {{.zeros = 1900}, {.zeros = 2040}}},
        {{none, none}, {{-1, 0, 0xffff}, tiny}},    /* beside -2 */
        {{none, none}, {tiny, {1, 900, 0}}},        /* beside i */
        {{tiny, {1, 800, 0}}, {{1, 600, 0}, tiny}}, /* z^2 all but cancels c */
        {{{0, 0, 0x3333}, {0, 0, 0x5555}}, {{-1, 0, 0x1111}, none}},
        {{{0, 0, 0x8000}, {0, 0, 0x7fff}}, {none, {0, 0, 0x8000}}},
        {{{-3, 0, 0xffff}, {3, 0, 0}}, {{3, 0, 0}, {-3, 0, 0}}}, /* escapes at once */
    };
    GpuOrbit orbit;
    open_engine(&orbit);
    for (int index = 0; index < LENGTH(cases); index++)
        assert_true(check_batches(&orbit, cases[index][0], cases[index][1], capacity(12), 6) > 0);
    gpu_orbit_destroy(&orbit);
}

static void too_large_a_coefficient_leaves_the_step_to_the_cpu(void **state)
{
    (void)state;
    const Patterns largest_digits = {{0, 0, 0x7fff}, {0, 0, 0x7fff}};
    GpuOrbit orbit;
    open_engine(&orbit);
    assert_int_equal(check_batches(&orbit, largest_digits, SMALL, capacity(17), 2), 0);
    assert_true(check_batches(&orbit, RANDOM, SMALL, capacity(17), 1) > 0);
    gpu_orbit_destroy(&orbit);
}

static void a_cancelled_batch_is_not_waited_for(void **state)
{
    (void)state;
    GpuOrbit orbit;
    open_engine(&orbit);
    DeviceOps usual = ops;
    ops.wait = be_cancelled;
    assert_int_equal(check_batches(&orbit, RANDOM, SMALL, capacity(11), 3), 0);
    assert_true(cancelled);
    ops = usual;
    cancelled = false;
    assert_true(check_batches(&orbit, RANDOM, SMALL, capacity(11), 3) > 0);
    gpu_orbit_destroy(&orbit);
}

static void a_coefficient_far_from_whole_is_in_doubt(void **state)
{
    (void)state;
    assert_true(is_surely_whole(-0x1p50 - 200, 0x1p-10));
    assert_false(is_surely_whole(-0x1p50 - 300, 0x1p-10));
    assert_false(is_surely_whole(NAN, 0x1p-10));
}

/* ---- Whole orbits ---- */

typedef struct {
    GpuOrbit orbit;
    long steps;
} Eager;

/* Takes every batch, however fast the CPU is. */
static EngineReply run_eagerly(void *context, OrbitBatch *batch, const Progress *progress,
                               Error *error)
{
    Eager *eager = context;
    batch->cpu_seconds = INFINITY;
    EngineReply reply = eager->orbit.engine.run(&eager->orbit, batch, progress, error);
    eager->steps += reply == ENGINE_DONE ? batch->count : 0;
    return reply;
}

typedef struct {
    uint64_t hash;
    long count;
} Summary;

static SinkReply summarise(void *context, const TracedPoint *points, int count, Error *error)
{
    (void)error;
    Summary *summary = context;
    for (int index = 0; index < count; index++)
        summary->hash = hash_bytes(summary->hash, &points[index].z, sizeof points[index].z);
    summary->count += count;
    return SINK_WANTS_MORE;
}

/* Returns the share of the steps that the engine took. */
static double compare_orbits(Eager *eager, const char *options, int radius_exponent, int limit)
{
    Scene scene = scene_of("%s", options);
    TraceSpec spec = {.view = &scene.view,
                      .start = scene.view.julia ? &scene.view.center : NULL,
                      .radius_exponent = radius_exponent,
                      .limit = limit,
                      .escape_radius = 256};
    Summary own = {0}, cpus = {0};
    Error error;
    TraceEnd end = trace_orbit(&spec, summarise, &cpus, &(Progress){0}, &error);
    assert_works(end != TRACE_FAILED);
    spec.engine = &(OrbitEngine){run_eagerly, eager};
    spec.kept = kept_orbits_open();
    eager->steps = 0;
    assert_int_equal(trace_orbit(&spec, summarise, &own, &(Progress){0}, &error), end);
    assert_int_equal(own.count, cpus.count);
    assert_int_equal(own.hash, cpus.hash);
    long steps = eager->steps;

    /* What was kept of it serves a deeper view nearby, with no more long steps. */
    Summary reused = {0}, full = {0};
    spec.radius_exponent -= 100;
    decimal_set(&scene.view.zoom, 1, (long)(-spec.radius_exponent * log10(2)));
    view_point_at(&scene.view, (Offset){1e9, -1e9}, &scene.view.center);
    assert_works(trace_orbit(&spec, summarise, &reused, &(Progress){0}, &error) != TRACE_FAILED);
    kept_orbits_close(spec.kept);
    spec.kept = NULL;
    spec.engine = NULL;
    assert_works(trace_orbit(&spec, summarise, &full, &(Progress){0}, &error) != TRACE_FAILED);
    assert_int_equal(reused.hash, full.hash);
    assert_int_equal(eager->steps, steps);
    scene_destroy(&scene);
    return (double)steps / (double)own.count;
}

static void orbits_are_the_cpus(void **state)
{
    (void)state;
    static const char *const views[] = {
        "--mandelbrot --center=-1.9,1e-3000", /* chaotic */
        "--mandelbrot --center=1e-900,1",     /* escapes */
        "--julia=-1.9,1e-2500 --center=0.3,1e-2500",
        "--julia=-1.9,0 --center=1e-2000,3e-2000", /* the bits rise at once */
    };
    Eager eager;
    open_engine(&eager.orbit);
    for (int index = 0; index < LENGTH(views); index++)
        assert_true(compare_orbits(&eager, views[index], on_card ? -70000 : -8600,
                                   on_card ? 9000 : 3000) > 0.5);
    gpu_orbit_destroy(&eager.orbit);
}

static void the_cpu_goes_on_after_a_fault(void **state)
{
    (void)state;
    Eager eager;
    open_engine(&eager.orbit);
    for (int launch = 1; launch <= 4; launch++) {
        fault_is_silent = launch == 4;
        launches_until_fault = launch;
        assert_true(compare_orbits(&eager, "--mandelbrot --center=-1.9,1e-3000", -7000, 3000) <
                    0.9);
        assert_int_equal(launches_until_fault, 0);
    }
    gpu_orbit_destroy(&eager.orbit);
}

static int use_card(void **state)
{
    (void)state;
    on_card = true;
    return 0;
}

#define ON_CARD(test)                                \
    {                                                \
#test "_on_cuda", test, use_card, NULL, NULL \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_of_transform_is_right),
        cmocka_unit_test(long_runs_of_equal_digits_are_right),
        cmocka_unit_test(too_large_a_coefficient_leaves_the_step_to_the_cpu),
        cmocka_unit_test(a_cancelled_batch_is_not_waited_for),
        cmocka_unit_test(a_coefficient_far_from_whole_is_in_doubt),
        cmocka_unit_test(orbits_are_the_cpus),
        cmocka_unit_test(the_cpu_goes_on_after_a_fault),
        ON_CARD(every_length_of_transform_is_right),
        ON_CARD(long_runs_of_equal_digits_are_right),
        ON_CARD(too_large_a_coefficient_leaves_the_step_to_the_cpu),
        ON_CARD(orbits_are_the_cpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
