/* One suite for every back end: each must give the counts and bytes of the CPU's plain kernel. */
#include "support/truth.h"

static const char *const SCENES[] = {
    "--iterations=500",
    "--size=1x1",
    "--size=1x37 --iterations=1",
    "--size=131x67 --mandelbrot --center=-0.6 --iterations=3001",
    "--mandelbrot --center=-0.75,0.02 --zoom=90 --iterations=9000 --escape-radius=2",
    "--mandelbrot --zoom=0.002 --escape-radius=1e9",
    "--julia=-0.123,0.745 --rotate=33 --samples=5",
    "--julia=0 --size=65x65 --iterations=777 --cycle-length=20",
    "--julia=-0.390540870218,-0.586787907347 --iterations=1999",
    "--julia=-3.5,0.5 --zoom=0.8 --escape-radius=2 --iterations=40",
    ("--mandelbrot --center=-0.743643887037151,0.131825904205330 --zoom=4e9 --size=48x32 "
     "--iterations=4000"),
    "--mandelbrot --center=0,1 --zoom=1e350 --size=49x33 --samples=2",
    "--mandelbrot --center=-1.9999999999910057,0 --zoom=1e23 --size=33x17 --iterations=700",
    "--julia=0,1 --center=0,0 --zoom=1e45 --size=48x32 --rotate=10",
};

static const char *const LOOKS[] = {
    "--colouring=smooth",
    "--colouring=histogram --palette=prism --density=2 --offset=-0.3",
    "--colouring=distance --interior=shaded",
    "--colouring=relief",
};

static void compare_with_plain(Device *device, Device *standard, const Scene *scene)
{
    Image expected = image_draw(standard, scene, (Method){.plain = true});
    Image tuned = image_draw(device, scene, (Method){0});
    assert_same_image(&expected, &tuned);
    image_free(&tuned);
    if (!device->info.is_host) {
        Image plain = image_draw(device, scene, (Method){.plain = true});
        assert_same_image(&expected, &plain);
        image_free(&plain);
    }
    image_free(&expected);
}

static void check_listed_scenes(Device *device, Device *standard)
{
    for (int place = 0; place < LENGTH(SCENES); place++) {
        for (int variant = 0; variant < 4; variant++) {
            Scene scene = scene_of("%s %s --precision=f%d", SCENES[place],
                                   LOOKS[variant / 2 * 2 + place % 2], variant % 2 ? 64 : 32);
            compare_with_plain(device, standard, &scene);
            scene_clear(&scene);
        }
    }
}

static void check_random_scenes(Device *device, Device *standard)
{
    uint64_t seed = 2;
    for (int round = 0; round < 40; round++) {
        double numbers[7];
        for (int place = 0; place < LENGTH(numbers); place++)
            numbers[place] = random_share(&seed);
        Scene scene =
            scene_of("--%s=%.9f,%.9f %s --size=%dx%d --iterations=%d --zoom=%.4f --rotate=%.1f %s",
                     round % 2 ? "julia" : "center", numbers[0] * 2 - 1.6, numbers[1] * 2 - 1,
                     round % 2 ? "" : "--mandelbrot", 1 + (int)(numbers[2] * 90),
                     1 + (int)(numbers[3] * 60), 1 + (int)(numbers[4] * 1500), 1 + numbers[5] * 4,
                     numbers[6] * 360, LOOKS[round / 2 % 4]);
        compare_with_plain(device, standard, &scene);
        scene_clear(&scene);
    }
}

static void check_against_long_arithmetic(Device *device)
{
    uint64_t seed = 3;
    Scene scene = scene_of("--size=181x77 --center=0.3,-0.2 --zoom=5 --rotate=30 --iterations=300");
    Image image = image_draw(device, &scene, (Method){0});
    Agreement agreement = truth_compare(&scene, &image, 300, &seed);
    assert_true(agreement.probes > 250 && agreement.escaped > 200);
    assert_int_equal(agreement.wrong, 0);
    image_free(&image);
    scene_clear(&scene);
}

static void test_device(void **state)
{
    Device *device = open_or_skip(*(const DeviceChoice *)*state);
    Device *standard = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .simd = SIMD_NONE});
    check_against_long_arithmetic(device);
    check_listed_scenes(device, standard);
    check_random_scenes(device, standard);
    device_close(device);
    device_close(standard);
}

#define ON(name, ...)                                  \
    {                                                  \
        name, test_device, NULL, NULL, &(DeviceChoice) \
        {                                              \
            __VA_ARGS__                                \
        }                                              \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON("cpu, no SIMD, 1 thread", .kind = DEVICE_CPU, .simd = SIMD_NONE, .threads = 1),
        ON("cpu, AVX2, 3 threads", .kind = DEVICE_CPU, .simd = SIMD_AVX2, .threads = 3),
        ON("cpu, AVX-512, 7 threads", .kind = DEVICE_CPU, .simd = SIMD_AVX512, .threads = 7),
        ON("cuda", .kind = DEVICE_CUDA),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
