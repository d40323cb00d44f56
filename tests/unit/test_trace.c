/* A traced orbit's points are the same whichever engine, and however many threads, computed them.
 */
#include "support/support.h"

#include "base/task.h"
#include "deep/engines/cpu_engine.h"
#include "deep/middling.h"
#include "deep/reference_cache.h"
#include "deep/trace.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    TracedPoint *points;
    int count;
    TraceEnd end;
} Orbit;

static SinkReply keep_points(void *context, const TracedPoint *points, int count, Error *error)
{
    (void)error;
    Orbit *orbit = context;
    for (int index = 0; index < count; index++)
        orbit->points[orbit->count++] = points[index];
    return SINK_WANTS_MORE;
}

static TraceSpec spec_of(const Scene *scene, int limit)
{
    const View *view = &scene->view;
    return (TraceSpec){.view = view,
                       .start = view->julia ? &view->center : NULL,
                       .radius_exponent = view_height(view).exponent,
                       .limit = limit,
                       .escape_radius = scene->escape_radius};
}

static Orbit orbit_of(const TraceSpec *spec)
{
    Orbit orbit = {.points = calloc((size_t)spec->limit + 1, sizeof *orbit.points)};
    Progress progress = {0};
    Error error;
    orbit.end = trace_orbit(spec, keep_points, &orbit, &progress, &error);
    assert_works(orbit.end != TRACE_FAILED);
    return orbit;
}

static void assert_traces(const TraceSpec *spec, const Orbit *expected)
{
    Orbit orbit = orbit_of(spec);
    for (int n = 0; n < orbit.count && n < expected->count; n++)
        if (!floatexp_equal(orbit.points[n].z, expected->points[n].z) ||
            orbit.points[n].spread != expected->points[n].spread)
            fail_msg("point %d of %d differs at 2^%d", n, orbit.count, spec->radius_exponent);
    assert_int_equal(orbit.count, expected->count);
    assert_int_equal(orbit.end, expected->end);
    free(orbit.points);
}

/* Whole products with 1000 bits to spare or, if it has a seed, as bad as an engine may be. */
typedef struct {
    uint64_t seed;
    int batches_to_failure, steps, offers;
    bool gives_middling_points;
} TestEngine;

static void finish_part(mpz_t part, const mpz_t product, long product_bits, const mpz_t c,
                        long c_bits, long bits)
{
    mpz_mul_2exp(part, c, (mp_bitcnt_t)product_bits);
    mpz_t scaled;
    mpz_init(scaled);
    mpz_mul_2exp(scaled, product, (mp_bitcnt_t)c_bits);
    mpz_add(part, part, scaled);
    mpz_fdiv_q_2exp(part, part, (mp_bitcnt_t)(product_bits + c_bits - bits));
    mpz_clear(scaled);
}

static void take_exact_step(FixedPoint *z, const FixedPoint *c, long bits)
{
    mpz_t re, im;
    mpz_inits(re, im, NULL);
    mpz_mul(re, z->re, z->re);
    mpz_submul(re, z->im, z->im);
    mpz_mul(im, z->re, z->im);
    mpz_mul_2exp(im, im, 1);
    finish_part(z->re, re, 2 * z->bits, c->re, c->bits, bits);
    finish_part(z->im, im, 2 * z->bits, c->im, c->bits, bits);
    z->bits = bits;
    mpz_clears(re, im, NULL);
}

static EngineReply run_test_engine(void *context, OrbitBatch *batch, const Progress *progress,
                                   Error *error)
{
    (void)progress;
    TestEngine *engine = context;
    bool rough = engine->seed != 0;
    engine->offers++;
    if (--engine->batches_to_failure == 0) {
        (void)FAIL(error, "the engine broke");
        return ENGINE_FAILED;
    }
    if (rough && random_fraction(&engine->seed) < 0.3)
        return ENGINE_DECLINED;
    batch->count = rough ? 1 + (int)(random_fraction(&engine->seed) * 300) : 1;
    for (int step = 0; step < batch->count; step++) {
        FixedPoint *z = batch->z;
        take_exact_step(z, batch->c, batch->bits + (rough ? 0 : 1000));
        if (rough) {
            mpz_add_ui(z->re, z->re, (unsigned long)(random_fraction(&engine->seed) * 200));
            mpz_sub_ui(z->im, z->im, (unsigned long)(random_fraction(&engine->seed) * 200));
        }
        batch->points[step] = leading_of_fixed(z);
        batch->gave_middling_points = batch->middling_points && engine->gives_middling_points;
        if (batch->gave_middling_points)
            batch->middling_points[step] = middling_of_fixed(z);
        if (batch->points[step].exponent > -100)
            batch->count = step + 1;
    }
    engine->steps += batch->count;
    return ENGINE_DONE;
}

/* Returns the steps that the offered engines took. */
static int assert_all_engines_agree(const Scene *scene, int limit)
{
    TraceSpec spec = spec_of(scene, limit);
    TestEngine engines[] = {{0}, {.seed = 1}, {.seed = 2, .batches_to_failure = 5}};
    OrbitEngine offered = {run_test_engine, &engines[0]};
    spec.engine = &offered;
    Orbit exact = orbit_of(&spec);
    for (int index = 1; index < LENGTH(engines); index++) {
        offered.context = &engines[index];
        assert_traces(&spec, &exact);
    }
    spec.engine = NULL;
    for (int first = 0; first <= CPU_ENGINES; first++) {
        spec.barred_engines = (1U << first) - 1;
        spec.threads = 1 + first % 2;
        assert_traces(&spec, &exact);
    }
    free(exact.points);
    return engines[1].steps;
}

static Scene bench_scene(const char *name)
{
    Scene scene = scene_of("--zoom=1");
    Error error;
    assert_works(preset_load(BENCH_SCENES, name, &scene, &error));
    return scene;
}

static void test_engines_agree_on_published_views(void **state)
{
    (void)state;
    const struct {
        const char *name;
        int limit;
    } views[] = {
        {"kf-1e14", 5000},   {"line-1e28", 5000},    {"kf-1e50", 20000},
        {"kf-5e113", 20000}, {"flake-3e157", 20000}, {"safari-1e307", 10000},
        {"kf-1e1086", 3000}, {"glitch-1e5294", 500},
    };
    for (int index = 0; index < LENGTH(views); index++) {
        Scene scene = bench_scene(views[index].name);
        assert_true(assert_all_engines_agree(&scene, views[index].limit) > 0);
        scene_destroy(&scene);
    }
}

/* Their points have parts that are 0, powers of two, or halfway between two doubles. */
static void test_engines_agree_on_exact_orbits(void **state)
{
    (void)state;
    const char *views[] = {
        "--mandelbrot --center=-2,0",
        "--mandelbrot --center=0,1",
        "--mandelbrot --center=-1,0.2",
        "--mandelbrot --center=-1.9,0",
        "--mandelbrot --center=-1.9,1e-150",
        "--mandelbrot --center=-2,1e-100",
        "--mandelbrot --center=1e-120,1",
        "--mandelbrot --center=0.25,0",
        "--mandelbrot --center=-0.75,0.125",
        "--mandelbrot --center=1.9,1.9 --escape-radius=1e9",
        "--julia=0,0 --center=0.6,0.8",
        "--julia=-1.9,0 --center=0.999999992549419403076171875,0",
        "--julia=0,0 --center=1.000000007450580596923828125,0",
        "--julia=-30,0 --center=6,1e-100",
    };
    for (int index = 0; index < LENGTH(views); index++) {
        Scene scene = scene_of("%s --zoom=1e200", views[index]);
        assert_all_engines_agree(&scene, 2000);
        scene_destroy(&scene);
    }
}

static void assert_within(const mpz_t part, long part_bits, const mpz_t exact, long exact_bits,
                          long bits)
{
    mpz_t miss;
    mpz_init(miss);
    mpz_mul_2exp(miss, part, (mp_bitcnt_t)(exact_bits - part_bits));
    mpz_sub(miss, miss, exact);
    assert_in_range(mpz_sizeinbase(miss, 2), 0, exact_bits - bits + 8);
    mpz_clear(miss);
}

/* Returns whether the engine took the step. */
static bool check_step(const CpuEngine *engine, FixedPoint *z, const FixedPoint *c, long bits)
{
    Workspace *workspace = engine->open(bits);
    radix_from_fixed(&workspace->z, z);
    radix_from_fixed(&workspace->c, c);
    workspace->loaded = true;
    LeadingPoint leading;
    bool taken = engine->step(workspace, bits, &leading);
    FixedPoint result;
    mpz_inits(result.re, result.im, NULL);
    workspace_read(workspace, &result, bits);
    if (taken)
        take_exact_step(z, c, z->bits);
    assert_within(result.re, result.bits, z->re, z->bits, bits);
    assert_within(result.im, result.bits, z->im, z->bits, bits);
    mpz_clears(result.re, result.im, NULL);
    free(workspace);
    return taken;
}

/* Each part is from -4 to 4. Its bits are random, or come in long runs. */
static void set_random(FixedPoint *z, long bits, bool runs, gmp_randstate_t random)
{
    for (int index = 0; index < 2; index++) {
        mpz_ptr part = index ? z->im : z->re;
        (runs ? mpz_rrandomb : mpz_urandomb)(part, random, (mp_bitcnt_t)bits + 2);
        if (gmp_urandomb_ui(random, 1))
            mpz_neg(part, part);
    }
    z->bits = bits;
}

static void test_each_engine_keeps_its_last_bits(void **state)
{
    (void)state;
    gmp_randstate_t random;
    gmp_randinit_default(random);
    FixedPoint z, c;
    mpz_inits(z.re, z.im, c.re, c.im, NULL);
    for (int first = 0; first < CPU_ENGINES; first++)
        for (long bits = 112; bits < 800000; bits += bits < 5000 ? 7 : bits / 3) {
            EngineChoice choice = cpu_engine_for(bits, (1U << first) - 1);
            if ((int)choice.kind != first)
                continue;
            set_random(&z, bits + 200, bits % 2, random);
            set_random(&c, bits + 200, bits % 3, random);
            assert_true(check_step(choice.engine, &z, &c, bits));
        }
    mpz_clears(z.re, z.im, c.re, c.im, NULL);
    gmp_randclear(random);
}

static void test_an_fft_refuses_digits_that_it_cannot_square(void **state)
{
    (void)state;
    FixedPoint z = {.bits = 40200}, c = {.bits = 0};
    mpz_inits(z.re, z.im, c.re, c.im, NULL);
    for (long bit = z.bits - 2; bit >= 0; bit--)
        if ((z.bits - bit) % 21 != 1)
            mpz_setbit(z.re, (mp_bitcnt_t)bit);
    mpz_set(z.im, z.re);
    for (int first = 0; first < CPU_ENGINES; first++)
        assert_false(check_step(cpu_engine_for(40000, (1U << first) - 1).engine, &z, &c, 40000));
    mpz_clears(z.re, z.im, c.re, c.im, NULL);

    Scene scene = scene_of("--julia=-1.9,0.1 --center=0.3,0.1 --zoom=1e12000");
    assert_all_engines_agree(&scene, 20);
    scene_destroy(&scene);
}

typedef struct {
    int points, wanted;
    SinkReply last_reply;
    atomic_bool cancelled;
} Quitter;

static SinkReply quit(void *context, const TracedPoint *points, int count, Error *error)
{
    (void)points;
    Quitter *quitter = context;
    quitter->points += count;
    if (quitter->points < quitter->wanted)
        return SINK_WANTS_MORE;
    quitter->cancelled = quitter->last_reply == SINK_WANTS_MORE;
    (void)FAIL(error, "the sink is full");
    return quitter->last_reply;
}

static void test_a_long_orbit_reaches_its_sink_until_that_stops_it(void **state)
{
    (void)state;
    Scene scene = bench_scene("kf-1e1086");
    TraceSpec spec = spec_of(&scene, 70000);
    spec.threads = 1;
    Orbit alone = orbit_of(&spec);
    assert_int_equal(alone.end, TRACE_AT_LIMIT);
    spec.threads = 2;
    assert_traces(&spec, &alone);
    free(alone.points);
    for (SinkReply reply = SINK_WANTS_MORE; reply <= SINK_FAILED; reply++)
        for (int wanted = 1024; wanted < 70000; wanted *= 41) {
            Quitter quitter = {.wanted = wanted, .last_reply = reply};
            Progress progress = {.cancelled = &quitter.cancelled};
            Error error;
            TraceEnd end = trace_orbit(&spec, quit, &quitter, &progress, &error);
            assert_int_equal(end, reply == SINK_HAS_ENOUGH ? TRACE_CLOSED : TRACE_FAILED);
            assert_string_equal(error.message,
                                quitter.cancelled ? "interrupted" : "the sink is full");
            assert_true(reply == SINK_WANTS_MORE || quitter.points == wanted);
        }
    scene_destroy(&scene);
}

static bool trace_for_task(void *spec, Progress *progress, Error *error)
{
    Quitter quitter = {.wanted = INT_MAX};
    return trace_orbit(spec, quit, &quitter, progress, error) != TRACE_FAILED;
}

/* Numbers this long are converted on a thread, which cancelling leaves behind. */
static void test_a_cancelled_trace_keeps_nothing_wrong(void **state)
{
    (void)state;
    Scene scene = scene_of("--julia=-1.9,0 --center=0.3,0 --zoom=1e80000");
    TraceSpec spec = spec_of(&scene, 20);
    Orbit expected = orbit_of(&spec);
    assert_near(floatexp_in_units(expected.points[1].z, 0).re, 0.09 - 1.9, 1e-15);
    Task task = {0};
    for (int round = 0; round < 4; round++) {
        spec.kept = kept_orbits_open();
        Error error;
        assert_works(task_start(&task, trace_for_task, &spec, &error));
        task_wait(&task, 0.002 * round * round + 0.0005, &error);
        task_cancel(&task);
        assert_traces(&spec, &expected);
        kept_orbits_close(spec.kept);
    }
    task_close(&task);
    free(expected.points);
    scene_destroy(&scene);
}

/* Returns whether no long arithmetic was needed. */
static bool check_reuse(TraceSpec spec, KeptOrbits *kept, TestEngine engine)
{
    Orbit full = orbit_of(&spec);
    OrbitEngine offered = {run_test_engine, &engine};
    spec.engine = &offered;
    spec.kept = kept;
    assert_traces(&spec, &full);
    free(full.points);
    return engine.offers == 0;
}

static const TestEngine BROKEN = {.batches_to_failure = 1};

static void move(View *view, double octaves, uint64_t *seed)
{
    Offset offset = {random_fraction(seed) - 0.5, random_fraction(seed) - 0.5};
    view_point_at(view, offset, &view->center);
    view_set_depth(view, view_depth(view) + octaves);
}

static Scene view_to_explore(int index)
{
    Scene scene = index == 0   ? bench_scene("kf-1e1086")
                  : index == 1 ? scene_of("--mandelbrot --center=0,1 --zoom=1e900")
                  : index == 2 ? scene_of("--julia=1e-1000,1 --center=0,1 --zoom=1e900")
                               : scene_of("--julia=-1.9,0 --center=0.3,0 --zoom=1e900");
    return scene;
}

static void test_views_nearby_reuse_the_kept_orbits(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int index = 0; index < 4; index++) {
        Scene scene = view_to_explore(index);
        KeptOrbits *kept = kept_orbits_open();
        const double moves[] = {0, 0, 3, 40, 100, -200, 30};
        for (int hop = 0; hop < LENGTH(moves); hop++) {
            TraceSpec spec = spec_of(&scene, index == 0 ? 30000 : 8000);
            bool reused = check_reuse(spec, kept, BROKEN);
            spec.start = NULL;
            spec.radius_exponent -= 20;
            reused &= !scene.view.julia || check_reuse(spec, kept, BROKEN);
            if (hop > 0 && !reused)
                fail_msg("view %d was traced in full at hop %d", index, hop);
            move(&scene.view, moves[hop], &seed);
        }
        kept_orbits_close(kept);
        scene_destroy(&scene);
    }
}

/* These go further than a kept orbit serves, or come back to one that was cut short. */
static void test_reuse_gives_way_to_long_arithmetic(void **state)
{
    (void)state;
    uint64_t seed = 6;
    int reused = 0, tried = 0;
    KeptOrbits *kept = kept_orbits_open();
    for (int index = 0; index < 4; index++) {
        Scene scene = view_to_explore(index);
        for (int hop = 0; hop < 12; hop++, tried++) {
            TraceSpec spec = spec_of(&scene, 1 + (int)(random_fraction(&seed) * 8000));
            spec.start = random_fraction(&seed) < 0.3 ? NULL : spec.start;
            TestEngine engine = {
                .seed = seed, .batches_to_failure = 6, .gives_middling_points = hop % 4};
            reused += check_reuse(spec, kept, engine);
            move(&scene.view, 300 * random_fraction(&seed) - 120, &seed);
        }
        scene_destroy(&scene);
    }
    assert_in_range(reused, tried / 8, tried - tried / 8);
    kept_orbits_close(kept);
}

static void test_a_cache_keeps_orbits_if_it_explores_or_once_its_view_moves(void **state)
{
    (void)state;
    for (int explores = 0; explores < 2; explores++) {
        Scene scene = scene_of("--mandelbrot --center=1e-1000,1 --zoom=1e900 --iterations=9000");
        ReferenceCache cache = {.explores = explores};
        uint64_t seed = 7;
        for (int hop = 0; hop < 3; hop++) {
            TestEngine engine = BROKEN;
            cache.engine = &(OrbitEngine){run_test_engine, &engine};
            ReferenceSpec spec = reference_spec(&scene, 64);
            Error error;
            assert_works(reference_cache_obtain(&cache, &spec, true, INFINITY, &error) ==
                         WORK_DONE);
            assert_int_equal(engine.offers, hop < 2 - explores);
            move(&scene.view, 20, &seed);
        }
        reference_cache_close(&cache);
        scene_destroy(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_engines_agree_on_published_views),
        cmocka_unit_test(test_engines_agree_on_exact_orbits),
        cmocka_unit_test(test_each_engine_keeps_its_last_bits),
        cmocka_unit_test(test_an_fft_refuses_digits_that_it_cannot_square),
        cmocka_unit_test(test_a_long_orbit_reaches_its_sink_until_that_stops_it),
        cmocka_unit_test(test_a_cancelled_trace_keeps_nothing_wrong),
        cmocka_unit_test(test_views_nearby_reuse_the_kept_orbits),
        cmocka_unit_test(test_reuse_gives_way_to_long_arithmetic),
        cmocka_unit_test(test_a_cache_keeps_orbits_if_it_explores_or_once_its_view_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
