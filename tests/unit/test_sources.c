/* What a layer can take from a pixel, against the definitions in docs/colours.md. The orbits are
 * MPFR's, step by step. */
#include "support/device_fixture.h"
#include "support/truth.h"

#include "kernels/colour/sources.h"
#include "render/style.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 48,
    HEIGHT = 32,
    PIXELS = WIDTH * HEIGHT,
    PROBES = 24,
};

/* The samples of a scene, as the paint kernel sees them. */
typedef struct {
    PaintParams paint;
    Precision precision;
    Sample samples[PIXELS];
    float channels[PIXELS * CHANNEL_COUNT];
} Drawn;

static void draw(Drawn *drawn, const Scene *scene, RenderOptions options)
{
    Renderer *renderer = renderer_for(device);
    draw_whole(renderer, scene, options);
    RenderStatus status = renderer_status(renderer);
    drawn->precision = status.precision;
    drawn->paint = style_params(scene, status.stats);
    drawn->paint.format = sample_format(style_channels(scene, &scene->look), 0);
    Error error;
    assert_works(renderer_read_samples(renderer, drawn->samples, &error) == WORK_DONE);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        float values[PIXELS];
        if (drawn->paint.format.slots[channel] < 0)
            continue;
        assert_works(renderer_read_channel(renderer, (Channel)channel, values, &error) ==
                     WORK_DONE);
        for (int pixel = 0; pixel < PIXELS; pixel++)
            channel_store(&drawn->paint.format, &(SampleBuffers){.channels = drawn->channels},
                          pixel, (Channel)channel, values[pixel]);
    }
    renderer_close(renderer);
}

static double drawn_value(Drawn *drawn, const Scene *scene, int index, int pixel)
{
    SampleBuffers buffers = {.channels = drawn->channels};
    PaintLayer layer = style_source(&scene->look.layers, index);
    PaintPixel at = paint_pixel_of(&drawn->paint, &buffers, pixel, drawn->samples[pixel]);
    return layer_value(&drawn->paint, &buffers, &layer, &at);
}

static void set_look(Scene *scene, const char *look)
{
    Error error;
    assert_works(look_load(&scene->look, look, false, &error));
}

/* ---- Outside ---- */

typedef struct {
    double complex c, *points;
    int count;
    double fraction;
} Path;

static Path path_at(const Scene *scene, double x, double y)
{
    Path path = {.points = calloc((size_t)scene->iterations + 1, sizeof *path.points)};
    path.count = true_orbit(scene, x, y, &path.c, path.points);
    if (path.count >= 0)
        path.fraction = 1 - log(log(cabs(path.points[path.count])) / log(scene->escape_radius)) /
                                log(scene->view.formula.degree);
    return path;
}

static double trap_distance(const Layer *layer, double complex z)
{
    double complex from = (z - layer->at[0] - I * layer->at[1]) * cexp(-I * layer->turn * PI / 180);
    const double distances[] = {[TRAP_POINT] = cabs(from),
                                [TRAP_LINE] = fabs(cimag(from)),
                                [TRAP_CROSS] = fmin(fabs(creal(from)), fabs(cimag(from))),
                                [TRAP_RING] = fabs(cabs(from) - layer->radius)};
    return z == 0 ? 32 : clamp(distances[layer->shape], 0x1p-15, 32);
}

static double average_term(const Layer *layer, const Path *path, int n)
{
    double complex z = path->points[n];
    double complex previous = n > 0 ? path->points[n - 1] : 0;
    double complex before = n > 1 ? path->points[n - 2] : 0;
    double w = cabs(z - path->c);
    double least = fabs(w - cabs(path->c));
    double most = w + cabs(path->c);
    switch (layer->expression.steps[0].kind) {
    case SOURCE_STRIPES:
        return (1 + sin(layer->frequency * carg(z))) / 2;
    case SOURCE_TRIANGLE:
        return most - least > 1e-12 ? (cabs(z) - least) / (most - least) : 0.5;
    case SOURCE_CURVATURE:
        return previous == before ? 0 : fabs(carg((z - previous) / (previous - before))) / PI;
    default:
        return exp(-cabs(z));
    }
}

/* Of the points up to `last`. */
static double statistic(const Layer *layer, const Path *path, int last)
{
    double sum = 0, weights = 0, nearest = 32;
    for (int n = (int)fmax(last - 30 * layer->memory, 0); n <= last; n++) {
        double weight = exp((n - last) / layer->memory);
        sum += weight * average_term(layer, path, n);
        weights += weight;
        nearest = fmin(nearest, trap_distance(layer, path->points[n]) / weight);
    }
    return layer->expression.steps[0].kind == SOURCE_TRAP ? nearest : sum / weights;
}

static double true_value(const Layer *layer, const Path *path, double degree)
{
    double angle = carg(path->points[path->count]) * layer->frequency;
    double t = clamp(path->fraction, 0, 1);
    switch (layer->expression.steps[0].kind) {
    case SOURCE_COUNT:
        return path->count + path->fraction;
    case SOURCE_FRACTION:
        return path->fraction - floor(path->fraction);
    case SOURCE_ANGLE:
        return fmod(angle / (2 * PI) + layer->frequency, 1);
    case SOURCE_DECOMPOSITION:
        return sin(angle) < 0;
    case SOURCE_FIELD:
        return 0.5 + ((1 - t) * (1 - t) * sin(angle) + (1 + 2 * t * (1 - t)) * sin(degree * angle) +
                      t * t * sin(degree * degree * angle)) /
                         4;
    default:
        return statistic(layer, path, path->count - 1) * (1 - t) +
               statistic(layer, path, path->count) * t;
    }
}

static const char *const OUTSIDE_LOOKS[] = {
    ("stripes frequency=5; triangle memory=8; curvature memory=12; exponential memory=30;"
     "trap shape=cross turn=20 at=0.1,0; trap shape=ring radius=0.7 memory=9"),
    /* With no curvature, a BLA's first points are in its own sums. */
    ("stripes frequency=2 memory=200; trap at=0.3,0.2 memory=60; trap shape=line turn=70;"
     "count; fraction; angle; decomposition frequency=3; field"),
};

/* A value may be off by as much as a hundredth of a pixel changes it. Returns the probes that
 * count. */
static int check_probe(Drawn *drawn, const Scene *scenes, int pixel, const Path *paths)
{
    int count = paths[0].count;
    if (count <= 0 || paths[1].count != count || paths[2].count != count)
        return 0;
    assert_int_equal(sample_escape_count(drawn->samples[pixel]), count);
    const Layers *layers = &scenes->look.layers;
    for (int index = 0; index < layers->count; index++) {
        const Layer *layer = &layers->items[index];
        double values[3];
        for (int path = 0; path < 3; path++)
            values[path] = true_value(layer, &paths[path], scenes->view.formula.degree);
        double tolerance =
            2e-3 + 1e-7 * count + fabs(values[1] - values[0]) + fabs(values[2] - values[0]);
        double value = drawn_value(drawn, scenes, index, pixel);
        if (!(fabs(value - values[0]) <= tolerance))
            fail_msg("%s at pixel %d, in %d bits, is %g and not %g", layer->source, pixel,
                     drawn->precision.bits, value, values[0]);
    }
    return 1;
}

/* In both precisions, and with a plain and a compressed reference. Destroys the scene. */
static void check_outside(Scene scene, bool perturbed)
{
    static Drawn drawn;
    scene.width = WIDTH;
    scene.height = HEIGHT;
    Path paths[PROBES][3];
    int pixels[PROBES];
    uint64_t seed = 5;
    for (int probe = 0; probe < PROBES; probe++) {
        pixels[probe] = (int)(random_fraction(&seed) * PIXELS);
        int row = pixels[probe] / WIDTH;
        for (int path = 0; path < 3; path++)
            paths[probe][path] = path_at(&scene, pixels[probe] % WIDTH + 0.5 + (path == 1) * 0.01,
                                         row + 0.5 + (path == 2) * 0.01);
    }
    for (int variant = 0; variant < 4 * LENGTH(OUTSIDE_LOOKS); variant++) {
        set_look(&scene, OUTSIDE_LOOKS[variant / 4]);
        scene.precision = variant % 2 || !perturbed ? 64 : 32;
        Precision precision = precision_choose(&scene, &device->info);
        precision.perturbed = perturbed;
        draw(&drawn, &scene,
             (RenderOptions){.precision = &precision, .plain_orbit_steps = variant & 2 ? 20 : 0});
        int checked = 0;
        for (int probe = 0; probe < PROBES; probe++)
            checked += check_probe(&drawn, &scene, pixels[probe], paths[probe]);
        assert_true(checked >= PROBES / 4);
    }
    for (int path = 0; path < 3 * PROBES; path++)
        free(paths[path / 3][path % 3].points);
    scene_destroy(&scene);
}

static const char *const SHALLOW_VIEWS[] = {
    "--julia=-0.8,0.156 --zoom=2 --iterations=1000",
    "--mandelbrot --center=-1.256847643929,0.379422121106 --zoom=1e9 --iterations=3000",
    "--mandelbrot --formula=z^3+c --center=0.4,0.7 --zoom=8 --iterations=300",
    "--mandelbrot --formula=burning-ship --center=-1.762,-0.032 --zoom=38 --iterations=300",
};

static void test_sources_with_no_skipping(void **state)
{
    (void)state;
    for (int index = 0; index < LENGTH(SHALLOW_VIEWS); index++)
        check_outside(scene_of("%s", SHALLOW_VIEWS[index]), false);
}

static Scene gallery_scene(const char *name, int limit)
{
    Scene scene = scene_of("--size=1x1");
    Error error;
    assert_works(preset_load(GALLERY, name, &scene, &error));
    scene.iterations = limit;
    return scene;
}

static void test_sources_survive_skipping(void **state)
{
    (void)state;
    check_outside(scene_of("%s", SHALLOW_VIEWS[1]), true);
    check_outside(gallery_scene("sunburst", 20000), true);
    check_outside(gallery_scene("relic", 20000), true);
    check_outside(gallery_scene("frost", 20000), true);
    check_outside(scene_of("--mandelbrot --center=0,1 --zoom=1e350 --iterations=2000"), true);
    check_outside(scene_of("--mandelbrot --formula=burning-ship --center=-1.9,1e-60 --zoom=1e60 "
                           "--iterations=2000"),
                  true);
}

/* ---- Inside ---- */

static const char INSIDE_LOOK[] = "period; multiplier; phase; distance where=inside";

static void check_cycle(Drawn *drawn, const Scene *scene, int pixel, int period,
                        double complex multiplier)
{
    assert_near(drawn_value(drawn, scene, 0, pixel), period, 0);
    double complex value = drawn_value(drawn, scene, 1, pixel) *
                           cexp(2 * PI * I * drawn_value(drawn, scene, 2, pixel));
    assert_near(cabs(value - multiplier), 0, 3e-3);
}

/* The cardioid's multiplier is 1 - sqrt(1 - 4c), and that of the disc beside it 4(c + 1). Returns
 * the period, or 0 if c is not well inside either. */
static int known_cycle(double complex c, double complex *multiplier)
{
    *multiplier = 1 - csqrt(1 - 4 * c);
    if (cabs(*multiplier) < 0.95)
        return 1;
    *multiplier = 4 * (c + 1);
    return cabs(*multiplier) < 0.95 ? 2 : 0;
}

static void test_the_cycles_of_the_mandelbrot_set(void **state)
{
    (void)state;
    static Drawn drawn;
    for (int variant = 0; variant < 4; variant++) {
        Scene scene = scene_of("--mandelbrot --center=-0.5 --zoom=3 --size=%dx%d --precision=f%d",
                               WIDTH, HEIGHT, variant % 2 ? 64 : 32);
        set_look(&scene, INSIDE_LOOK);
        draw(&drawn, &scene, (RenderOptions){.typed = variant / 2});
        double spacing = 4.0 / 3 / HEIGHT;
        int checked = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            int row = pixel / WIDTH;
            double complex c = -0.5 + spacing * (pixel % WIDTH + 0.5 - WIDTH / 2.0 +
                                                 I * (HEIGHT / 2.0 - row - 0.5));
            double complex multiplier = 0;
            int period = known_cycle(c, &multiplier);
            if (period == 0)
                continue;
            check_cycle(&drawn, &scene, pixel, period, multiplier);
            checked++;
            /* The estimate is (1 - |m|^2) / |dm/dc|. At the root, the next pixel has no such cycle.
             */
            if (period == 2 && creal(multiplier) < 0.7)
                assert_near(drawn_value(&drawn, &scene, 3, pixel) * HEIGHT * spacing,
                            (1 - pow(cabs(multiplier), 2)) / 4, 2e-3);
        }
        assert_true(checked > 500);
        scene_destroy(&scene);
    }
}

/* Every pixel inside has the one cycle. */
static void test_the_cycle_of_a_julia_set(void **state)
{
    (void)state;
    static Drawn drawn;
    Scene scene = scene_of("--julia=-0.9,0.1 --zoom=2 --size=%dx%d", WIDTH, HEIGHT);
    set_look(&scene, INSIDE_LOOK);
    draw(&drawn, &scene, (RenderOptions){0});
    int checked = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        if (drawn.samples[pixel].status != SAMPLE_ESCAPED && ++checked)
            check_cycle(&drawn, &scene, pixel, 2, 0.4 + 0.4 * I);
    }
    assert_true(checked > 100);
    scene_destroy(&scene);
}

static void test_the_cycles_of_a_deep_minibrot(void **state)
{
    (void)state;
    static Drawn drawn;
    Scene scene = gallery_scene("relic", 200000);
    scene.width = WIDTH;
    scene.height = HEIGHT;
    set_look(&scene, INSIDE_LOOK);
    draw(&drawn, &scene, (RenderOptions){0});
    int period = (int)drawn_value(&drawn, &scene, 0, PIXELS / 2 + WIDTH / 2);
    assert_true(period > 100);
    int checked = 0;
    for (int pixel = 0; pixel < PIXELS; pixel += 2) {
        int row = pixel / WIDTH;
        double complex multiplier = 0;
        int periods = drawn.samples[pixel].status == SAMPLE_ESCAPED
                          ? 0
                          : known_cycle((double complex)true_place_in_minibrot(
                                            &scene, pixel % WIDTH + 0.5, row + 0.5, period),
                                        &multiplier);
        if (periods > 0 && ++checked)
            check_cycle(&drawn, &scene, pixel, periods * period, multiplier);
    }
    assert_true(checked > 10);
    scene_destroy(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sources_with_no_skipping),
        cmocka_unit_test(test_sources_survive_skipping),
        cmocka_unit_test(test_the_cycles_of_the_mandelbrot_set),
        cmocka_unit_test(test_the_cycle_of_a_julia_set),
        cmocka_unit_test(test_the_cycles_of_a_deep_minibrot),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
