/* The perturbed SIMD kernels must leave the very samples of the scalar one, however the work is
 * sliced: the count at which a cycle was found too, which no image shows. */
#include "support/device_fixture.h"

#include "deep/minibrot.h"
#include "scene/scene_args.h"

enum {
    SHORT_SLICE = 70,      /* steps */
    SHORT_PLAIN_PART = 20, /* steps of an orbit that are not compressed */
};

static const DeviceOps *cpu_ops;
static int resumed_slices, slices_with_at;

static bool launch_briefly(Device *cpu, const Launch *launch, Error *error)
{
    Launch brief = *launch;
    if (launch->kernel == KERNEL_PERTURBED) {
        brief.params.slice.steps = SHORT_SLICE;
        resumed_slices += brief.params.slice.steps_done > 0;
        slices_with_at += brief.params.slice.reference.at_count > 0;
    }
    return cpu_ops->launch(cpu, &brief, error);
}

static void assert_same_samples(const Image *a, const Image *b)
{
    assert_same_image(a, b);
    assert_memory_equal(a->samples, b->samples, (size_t)(a->width * a->height) * sizeof(Sample));
}

/* In each precision, with and without derivatives. */
static void check(Scene *scene, int plain_orbit_steps)
{
    Device *scalar = open_or_skip((DeviceChoice){DEVICE_CPU, .threads = 1, .simd = SIMD_NONE});
    cpu_ops = device->ops;
    DeviceOps brief_ops = *cpu_ops;
    brief_ops.launch = launch_briefly;
    for (int variant = 0; variant < 4; variant++) {
        Error error;
        assert_works(scene_args_apply(scene,
                                      variant / 2 ? "--colouring=relief --interior=shaded"
                                                  : "--colouring=smooth --interior=black",
                                      &error));
        Precision precision = {.bits = variant % 2 ? 64 : 32, .perturbed = true};
        RenderOptions options = {.precision = &precision, .plain_orbit_steps = plain_orbit_steps};
        Image expected = image_draw(scalar, scene, options);
        Image whole = image_draw(device, scene, options);
        device->ops = &brief_ops;
        Image sliced = image_draw(device, scene, options);
        device->ops = cpu_ops;
        assert_same_samples(&expected, &whole);
        assert_same_samples(&expected, &sliced);
        image_free(&expected);
        image_free(&whole);
        image_free(&sliced);
    }
    device_close(scalar);
}

static void check_formulas(uint64_t *seed)
{
    static const char *const starts[] = {
        "--mandelbrot --center=-0.7453,0.1127 --zoom=300",
        "--julia=-0.8,0.156 --center=0.3,0.1",
        "--formula=burning-ship --mandelbrot --center=-1.762,-0.028 --zoom=50",
        "--formula=upright-ship --mandelbrot --center=-1.762,0.028 --zoom=50",
        "--formula=tricorn --julia=0.3,0.8",
        "--formula=z^3+c --mandelbrot --center=0.3,1.25 --zoom=20",
        "--formula=z^8+c --mandelbrot --center=-1.1,0.01 --zoom=60",
    };
    for (int index = 0; index < LENGTH(starts); index++) {
        Scene scene = scene_of("%s --iterations=1500 --size=19x11 --cycle-length=9", starts[index]);
        check(&scene, 0);
        descend(&scene, 60 + 40 * random_fraction(seed), seed);
        check(&scene, 0);
        check(&scene, SHORT_PLAIN_PART);
        scene_destroy(&scene);
    }
}

static void check_minibrot(void)
{
    Scene scene = scene_of("--mandelbrot --center=0,1 --zoom=1e20 --size=37x22 --cycle-length=9");
    int period = 0;
    Error error;
    assert_works(minibrot_find(&scene.view, (Offset){0}, 1, &period, &(Progress){0}, &error));
    static const int limits[] = {3, 50, 2500}; /* in periods */
    for (int index = 0; index < LENGTH(limits); index++) {
        scene.iterations = (i64)limits[index] * period + 7;
        check(&scene, 0);
    }
    scene_destroy(&scene);
}

/* The steps that are left come down through 2^32 as these pixels go. */
static void check_high_limit(void)
{
    Scene scene = scene_of("--mandelbrot --center=0,1 --zoom=1e90 --size=19x11 --cycle-length=9");
    scene.iterations = (i64)0x1p32 + 100;
    check(&scene, 0);
    scene_destroy(&scene);
}

static void test_level(void **state)
{
    device = open_or_skip((DeviceChoice){DEVICE_CPU, .threads = 1, .simd = *(SimdLevel *)*state});
    uint64_t seed = 21;
    resumed_slices = slices_with_at = 0;
    check_formulas(&seed);
    check_minibrot();
    check_high_limit();
    assert_true(resumed_slices > 0 && slices_with_at > 0);
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"AVX2", test_level, NULL, NULL, &(SimdLevel){SIMD_AVX2}},
        {"AVX-512", test_level, NULL, NULL, &(SimdLevel){SIMD_AVX512}},
        {"NEON", test_level, NULL, NULL, &(SimdLevel){SIMD_NEON}},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
