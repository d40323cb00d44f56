/* One suite for every back end: each must give the counts and bytes of the CPU's plain kernel. */
#include "support/truth.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const char *const SCENES[] = {
    "--iterations=500",
    "--size=1x1",
    "--size=701x403 --iterations=4000 --zoom=1", /* large enough for compaction */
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
    "--formula=burning-ship --mandelbrot --iterations=700",
    "--formula=upright-ship --mandelbrot --center=-1.9,1e-60 --zoom=1e60 --size=33x17",
    "--formula=tricorn --julia=0.3,0.8 --center=0.2,0.1 --zoom=3",
    "--formula=tricorn --mandelbrot --center=-1.9,0 --zoom=1e40 --size=33x17",
    "--formula=z^3+c --mandelbrot --center=0 --iterations=900",
    "--formula=z^4+c --julia=-1.25992104989487316476721060727822835 --zoom=1e8 --size=33x17",
    "--formula=z^5+c --julia=0.7,0.5 --samples=2",
    "--formula=z^6+c --julia=0.7,0.5 --escape-radius=2",
    "--formula=z^7+c --mandelbrot --center=0 --escape-radius=1e9",
    "--formula=z^8+c --mandelbrot --center=0 --iterations=300",
    "--stretch=2.5 --stretch-angle=20 --rotate=10",
    "--formula=burning-ship --mandelbrot --center=-1.9,0 --zoom=1e20 --stretch=0.2 --size=33x17",
    "--formula=newton --julia=0 --escape-radius=1e9 --size=64x48",
    "--formula=newton-9 --julia=0 --escape-radius=none --zoom=1e60 --size=34x18",
    "--formula=halley --julia=0 --escape-radius=none --zoom=1e5 --size=34x18",
    "--formula=halley --julia=0 --escape-radius=none --zoom=1e50 --size=34x18",
    ("--formula=nova --mandelbrot --escape-radius=none --zoom=1e24 --size=33x17 "
     "--center=-0.35729136938086454591293753417505,0.28770615497879409224861350291803"),
    ("--formula=phoenix --julia=0.5667 "
     "--center=-0.22852392574469631100449224305792,0.61430538945495273559027322378225 --zoom=1e24 "
     "--size=33x17"),
    "--formula=z^2+c;z^2+c;conj(z)^3+c --mandelbrot --iterations=1000",
    ("--formula=z^2+c;abs(re(z^2))+i*im(z^2)+c --mandelbrot --center=-1.9,0 --zoom=1e150 "
     "--size=33x17"),
    ("--formula=sine --julia=1,0.3 "
     "--center=1.00760919455013045318828529261099,0.85392339675150441971977046817127 --zoom=1e24 "
     "--size=33x17"),
    ("--formula=if(re(z)<0,conj(z)^2,z^2)+c --julia=-2 --center=0,0 --zoom=1e200 --rotate=20 "
     "--size=33x17"),
    "--formula=z^2.5+c*tanh(z/3)+atan(c) --mandelbrot --center=0 --iterations=50 --size=48x32",
    "--formula=t:=z^2,t+c+w/4,w=t-z --mandelbrot --iterations=300 --size=64x48",
    /* These share a compiled kernel, and differ in its parameter buffer. */
    "--formula=z^3-0.75*conj(z)+sqrt(c)/(z-abs(z)+5) --mandelbrot --center=0 --iterations=70",
    "--iterations=600000000 --cycle-length=9", /* the counts have high words */
    "--formula=z^3-0.5*conj(z)+sqrt(c)/(z-abs(z)+3) --mandelbrot --center=0 --iterations=700",
};

static const char *const LOOKS[] = {
    "--colouring=smooth",
    "--colouring=histogram --palette=prism --density=2 --offset=-0.3",
    "--colouring=distance --interior=shaded",
    "--colouring=relief",
};

/* Between them they have every source, and every kind of blend and transfer. */
static const char *const LAYERED_LOOKS[] = {
    ("stripes frequency=5 transfer=histogram light=100 shine=1;"
     "triangle transfer=root blend=soft-light; curvature transfer=log blend=hue opacity=0.5;"
     "exponential blend=difference opacity=0.3; trap shape=cross turn=20 blend=screen opacity=0.4;"
     "trap shape=ring gradient=#f008,#00f blend=luminance; period;"
     "multiplier + phase + distance + nearest where=inside blend=overlay"),
    ("bands; sin(count) * fraction^1.5 + log(distance) blend=multiply wrap=mirror density=2;"
     "field + angle + decomposition + slope + root frequency=3 blend=colour opacity=0.6;"
     "outline where=both gradient=grey blend=darken"),
    ("mod(n + trunc(re), 7) + step(im) + atan2(im, re) + length range=0,9;"
     "re * im where=inside range=0,1"),
};

static const char *const LAYERED_SCENES[] = {
    "--size=131x67 --mandelbrot --center=-0.6 --iterations=3001",
    "--julia=-0.123,0.745 --rotate=33 --samples=2",
    "--mandelbrot --center=0,1 --zoom=1e350 --size=49x33",
    ("--mandelbrot --size=48x32 --zoom=1.13e15 --iterations=200000 "
     "--center=-0.743643887037159097494555043493638602,0.131825904205312564305640354874825781"),
    "--formula=upright-ship --mandelbrot --center=-1.9,1e-60 --zoom=1e60 --size=33x17",
    "--formula=newton --julia=0 --escape-radius=1e9 --size=64x48",
    ("--formula=z-(z^8-1)/(8z^7)+c --mandelbrot --start=1 --center=-0.27,0 --zoom=100 "
     "--escape-radius=none --iterations=300 --size=48x32"),
};

enum {
    VARIANTS = 4,
    RANDOM_SCENES = 40,
};

/* The standard's images of one scene, by precision. Each is drawn once, and serves every device. */
typedef Image Expected[2][2][2];

static void compare_with_plain(Device *device, Device *standard, const Scene *scene, Expected kept)
{
    Precision precision = precision_choose(scene, &device->info);
    Image *expected = &kept[precision.bits == 64][precision.perturbed][precision.may_widen];
    if (!expected->samples)
        *expected =
            image_draw(standard, scene, (RenderOptions){.plain = true, .precision = &precision});
    Image tuned = image_draw(device, scene, (RenderOptions){0});
    assert_same_image(expected, &tuned);
    image_free(&tuned);
    if (!device->info.is_host &&
        (view_is_quadratic(&scene->view) || device->info.kind == DEVICE_CUDA)) {
        Image plain = image_draw(device, scene, (RenderOptions){.plain = true});
        assert_same_image(expected, &plain);
        image_free(&plain);
    }
}

static void check_listed_scenes(Device *device, Device *standard)
{
    static Expected expected[LENGTH(SCENES)][VARIANTS];
    for (int index = 0; index < LENGTH(SCENES); index++) {
        for (int variant = 0; variant < VARIANTS; variant++) {
            Scene scene = scene_of("%s %s --precision=f%d", SCENES[index],
                                   LOOKS[variant / 2 * 2 + index % 2], variant % 2 ? 64 : 32);
            /* OpenCL takes seconds to compile each build of each formula. */
            bool spared = device->info.kind == DEVICE_OPENCL && !view_is_quadratic(&scene.view) &&
                          variant != index % VARIANTS && !getenv("JULIASCOPE_THOROUGH");
            if (!spared && (scene.precision == 32 || device->info.has_fp64))
                compare_with_plain(device, standard, &scene, expected[index][variant]);
            scene_destroy(&scene);
        }
    }
}

static void check_layered_looks(Device *device, Device *standard)
{
    static Expected expected[LENGTH(LAYERED_SCENES)][LENGTH(LAYERED_LOOKS)];
    for (int index = 0; index < LENGTH(LAYERED_SCENES); index++) {
        for (int look = 0; look < LENGTH(LAYERED_LOOKS); look++) {
            int bits = (index / 2 + look) % 2 ? 64 : 32;
            if (bits == 64 && !device->info.has_fp64)
                continue;
            Scene scene = scene_of("%s --precision=f%d", LAYERED_SCENES[index], bits);
            Error error;
            assert_works(look_load(&scene.look, LAYERED_LOOKS[look], false, &error));
            compare_with_plain(device, standard, &scene, expected[index][look]);
            scene_destroy(&scene);
        }
    }
}

static void check_random_scenes(Device *device, Device *standard)
{
    static Expected expected[RANDOM_SCENES];
    uint64_t seed = 2;
    for (int round = 0; round < RANDOM_SCENES; round++) {
        double numbers[7];
        for (int index = 0; index < LENGTH(numbers); index++)
            numbers[index] = random_fraction(&seed);
        Scene scene =
            scene_of("--%s=%.9f,%.9f %s --size=%dx%d --iterations=%d --zoom=%.4f --rotate=%.1f %s",
                     round % 2 ? "julia" : "center", numbers[0] * 2 - 1.6, numbers[1] * 2 - 1,
                     round % 2 ? "" : "--mandelbrot", 1 + (int)(numbers[2] * 90),
                     1 + (int)(numbers[3] * 60), 1 + (int)(numbers[4] * 1500), 1 + numbers[5] * 4,
                     numbers[6] * 360, LOOKS[round / 2 % 4]);
        compare_with_plain(device, standard, &scene, expected[round]);
        scene_destroy(&scene);
    }
}

static void check_against_long_arithmetic(Device *device)
{
    uint64_t seed = 3;
    Scene scene = scene_of("--size=181x77 --center=0.3,-0.2 --zoom=5 --rotate=30 --iterations=300");
    Image image = image_draw(device, &scene, (RenderOptions){0});
    Agreement agreement = truth_compare(&scene, &image, 300, &seed);
    assert_true(agreement.probes > 250 && agreement.escaped > 200);
    assert_int_equal(agreement.wrong, 0);
    image_free(&image);
    scene_destroy(&scene);
}

static const DeviceOps *real_ops;

/* New memory is mostly zero, which would hide a read of what no kernel wrote. */
static void *allocate_poisoned(Device *device, MemoryKind kind, size_t size, Error *error)
{
    void *memory = real_ops->allocate(device, kind, size, error);
    if (!memory || kind != MEMORY_DEVICE)
        return memory;
    void *poison = memset(xmalloc(size), 0x41, size);
    require(real_ops->upload(device, memory, poison, size, error), error, __FILE__, __LINE__);
    free(poison);
    return memory;
}

static void test_device(void **state)
{
    Device *device = open_or_skip(*(const DeviceChoice *)*state);
    Device *standard = open_or_skip((DeviceChoice){.kind = DEVICE_CPU, .simd = SIMD_NONE});
    static DeviceOps poisoning;
    real_ops = device->ops;
    poisoning = *real_ops;
    poisoning.allocate = allocate_poisoned;
    device->ops = &poisoning;
    check_against_long_arithmetic(device);
    check_listed_scenes(device, standard);
    check_layered_looks(device, standard);
    check_random_scenes(device, standard);
    device_close(device);
    device_close(standard);
}

static void test_device_without_fp64(void **state)
{
    static char setting[] = "JULIASCOPE_NO_FP64=1";
    putenv(setting);
    test_device(state);
}

#define ON(name, ...)                                  \
    {                                                  \
        name, test_device, NULL, NULL, &(DeviceChoice) \
        {                                              \
            __VA_ARGS__                                \
        }                                              \
    }

/* An argument such as "cuda*" chooses among the devices. */
int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        ON("cpu, no SIMD, 1 thread", .kind = DEVICE_CPU, .simd = SIMD_NONE, .threads = 1),
        ON("cpu, AVX2, 3 threads", .kind = DEVICE_CPU, .simd = SIMD_AVX2, .threads = 3),
        ON("cpu, AVX-512, 7 threads", .kind = DEVICE_CPU, .simd = SIMD_AVX512, .threads = 7),
        ON("cpu, NEON, 3 threads", .kind = DEVICE_CPU, .simd = SIMD_NEON, .threads = 3),
        ON("cuda", .kind = DEVICE_CUDA),
        ON("opencl", .kind = DEVICE_OPENCL),
        {"opencl, without fp64", test_device_without_fp64, NULL, NULL,
         &(DeviceChoice){.kind = DEVICE_OPENCL}},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
