/* Colourings, palettes and antialiasing. */
#include "support/support.h"

#include "kernels/colour/paint.h"
#include "render/histogram.h"
#include "render/pipeline.h"
#include "render/style.h"
#include "scene/palette_table.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <math.h>
#include <stdlib.h>

static Device *open_cpu(void)
{
    return open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
}

static int channel_of(uint32_t pixel, int channel)
{
    return (int)(pixel >> 8 * channel & 255);
}

static int colour_distance(uint32_t a, uint32_t b)
{
    int sum = 0;
    for (int channel = 0; channel < 3; channel++)
        sum += abs(channel_of(a, channel) - channel_of(b, channel));
    return sum;
}

static void test_the_portable_functions(void **state)
{
    (void)state;
    uint64_t seed = 9;
    for (int round = 0; round < 10000; round++) {
        float x = (float)(random_fraction(&seed) * 8 - 4);
        assert_near(portable_exp2(x) / exp2((double)x), 1, 4e-7);
        assert_near(portable_log2(exp2f(x)), log2((double)exp2f(x)), 8e-7);
        assert_near(portable_sine(x), sin(2 * PI * x), 6e-6);
        float y = (float)(random_fraction(&seed) * 8 - 4);
        assert_near(remainder(portable_angle(x, y) - atan2((double)y, x) / (2 * PI), 1), 0, 1e-6);
    }
    for (unsigned level = 0; level < 256; level++)
        assert_int_equal(quantise(linear_to_srgb(srgb_to_linear((float)level / 255)), 255), level);
}

/* The Julia set of 0 is the unit circle. At r from the origin the estimate is r ln r. */
static void test_the_distance_estimate_on_the_unit_circle(void **state)
{
    (void)state;
    static const char *const zooms[] = {"8", "1e8", "1e30", "1e400"};
    Device *device = open_cpu();
    for (int variant = 0; variant < 2 * LENGTH(zooms); variant++) {
        Scene scene =
            scene_of("--julia=0 --center=0.6,0.8 --zoom=%s --precision=f%d --colouring=distance",
                     zooms[variant / 2], variant % 2 ? 64 : 32);
        ReferenceCache references = {0};
        Pipeline pipeline;
        pipeline_init(&pipeline, device, &references, false);
        pipeline_prepare(&pipeline, &scene, (RenderOptions){0});
        Error error;
        pipeline_draw(&pipeline, region_whole(&scene, 1), 1);
        assert_works(pipeline_advance(&pipeline, INFINITY, &error) == WORK_DONE);
        const SampleFormat *format = &pipeline.samples[0].format;
        SampleBuffers buffers = sample_store_buffers(&pipeline.samples[0]);
        assert_int_equal(format->channels_per_pixel, 2);
        double spacing = fmax(4 / decimal_to_double(&scene.view.zoom) / scene.height, 1e-100);
        for (int pixel = 0; pixel < scene.width * scene.height; pixel += 7) {
            int row = pixel / scene.width;
            double x = pixel % scene.width + 0.5 - scene.width / 2.0;
            double y = scene.height / 2.0 - row - 0.5;
            double excess = spacing * (1.2 * x + 1.6 * y + spacing * (x * x + y * y)); /* r^2 - 1 */
            double expected = sqrt(1 + excess) * log1p(excess) / 2 / spacing;
            Sample sample = sample_load(format, &buffers, pixel);
            const float *x_and_y = channel_address(format, &buffers, pixel, CHANNEL_GRADIENT_X);
            if (expected > 0.05)
                assert_near(distance_estimate(sample, (Gradient){x_and_y[0], x_and_y[1]}), expected,
                            2e-3 * (expected + 1));
            else if (expected < -0.05)
                assert_int_equal(sample_escape_count(sample), -1);
        }
        pipeline_destroy(&pipeline);
        reference_cache_close(&references);
        scene_destroy(&scene);
    }
    device_close(device);
}

static void test_the_histogram_spans_every_count(void **state)
{
    (void)state;
    const i64 lowest = 5000000000;
    const i64 counts[] = {lowest, 2 * lowest, 50000000000000, MAX_ITERATIONS};
    Sample samples[LENGTH(counts)];
    for (int index = 0; index < LENGTH(counts); index++)
        samples[index] = (Sample){SAMPLE_ESCAPED, 65536, counts[index]};
    Scene scene = scene_of("--iterations=1e18");
    Grade *grade = &scene.grade;
    histogram_measure(&grade->stats, samples, LENGTH(counts), style_escape_level(&scene));
    assert_int_equal(grade->stats.base_count, lowest);
    static StyleTables style;
    style_tables(&style, &scene, &grade->stats);
    for (int index = 1; index < LENGTH(counts); index++)
        assert_near(turns_by_histogram(&style.tables, (float)(counts[index] - lowest) / 2),
                    index / 4.0, 0);

    grade->stats.limit = MAX_ITERATIONS - 1;
    grade->has_stats = true;
    Text text = {0};
    grade_print(&text, grade);
    Grade read;
    grade_init(&read);
    Error error;
    assert_works(grade_parse(&read, text.chars, &error));
    assert_true(grade_equal(&read, grade));
    grade_destroy(&read);
    text_free(&text);
    scene_destroy(&scene);
}

static void test_high_counts_keep_their_fraction(void **state)
{
    (void)state;
    static const char *const looks[] = {"--cycle-length=auto", "--cycle-length=16"};
    for (int index = 0; index < 2 * LENGTH(looks); index++) {
        Scene scene = scene_of("%s", looks[index / 2]);
        i64 count = index % 2 ? 20000000 : 1000000000000000000;
        IterationStats stats = {.base_count = count - 3, .spread = 2};
        static StyleTables style;
        style_tables(&style, &scene, &stats);
        PaintParams paint = style_params(&scene, &stats);
        paint.format = sample_format(0, count);
        paint.pixels = paint.ready_pixels = 2;
        paint.channel_bits = 8;
        /* Smooth counts of count + 0.25 and count + 0.75 */
        Sample samples[] = {{SAMPLE_ESCAPED, (float)pow(65536, exp2(0.75)), count},
                            {SAMPLE_ESCAPED, (float)pow(65536, exp2(0.25)), count}};
        unsigned pixels[2] = {0};
        for (int pixel = 0; pixel < 2; pixel++)
            paint_pixel(
                &paint,
                &(PaintBuffers){{.channels = (float[8]){0}}, &style.tables, (float[6]){0}, pixels},
                pixel, pixel, samples[pixel]);
        assert_true(colour_distance(pixels[0], pixels[1]) > 3);
        scene_destroy(&scene);
    }
}

/* Half of each pixel of the middle column is inside the set, and black; the other half is white. */
static void test_samples_are_averaged_in_linear_light(void **state)
{
    (void)state;
    Device *device = open_cpu();
    Scene scene = scene_of(
        "--julia=0 --center=1,0 --zoom=1e6 --size=3x1 --samples=400 --palette=#ffffff,#ffffff");
    Image image = image_draw(device, &scene, (RenderOptions){0});
    assert_int_equal(image.pixels[0], 0xff000000);
    assert_in_range(channel_of(image.pixels[1], 1), 185, 190); /* not 128 */
    assert_int_equal(image.pixels[2], 0xffffffff);
    image_free(&image);
    scene_destroy(&scene);
    device_close(device);
}

static void test_histogram_colouring_gives_equal_areas(void **state)
{
    (void)state;
    Device *device = open_cpu();
    /* At this density the view runs through half a turn, from black to white. */
    Scene scene =
        scene_of("--zoom=3 --colouring=histogram --palette=#000000,#ffffff --density=0.5555");
    Image image = image_draw(device, &scene, (RenderOptions){0});
    const int middle_grey = 99; /* Oklab's lightness 0.5 */
    int darker = 0;
    for (int pixel = 0; pixel < scene.width * scene.height; pixel++)
        darker += channel_of(image.pixels[pixel], 1) < middle_grey;
    assert_near((double)darker / (scene.width * scene.height), 0.5, 0.02);
    image_free(&image);
    scene_destroy(&scene);
    device_close(device);
}

static void test_palettes_pass_through_their_stops(void **state)
{
    (void)state;
    int count = 0;
    for (; PALETTE_NAMES[count]; count++) {
        Palette palette;
        Error error;
        assert_works(palette_load(&palette, PALETTE_NAMES[count], &error));
        Colour table[PALETTE_SIZE + 1];
        palette_table(table, &palette);
        for (int stop = 0; stop < palette.stop_count; stop++) {
            Colour colour = table[stop * PALETTE_SIZE / palette.stop_count];
            assert_near(colour.r * 255, palette.stops[stop].r, 3);
            assert_near(colour.g * 255, palette.stops[stop].g, 3);
            assert_near(colour.b * 255, palette.stops[stop].b, 3);
        }
    }
    assert_true(count >= 10);
}

static void test_the_default_look_is_neither_flat_nor_noise(void **state)
{
    (void)state;
    Device *device = open_cpu();
    Scene plain = scene_of("--size=192x128");
    Preset entry;
    for (int index = 0; preset_at(GALLERY, index, &entry); index++) {
        Scene scene = scene_of("--size=192x128");
        Error error;
        assert_works(preset_load(GALLERY, entry.name, &scene, &error));
        scene.look = plain.look;
        Image image = image_draw(device, &scene, (RenderOptions){0});
        int count = scene.width * scene.height;
        double between_neighbours = 0;
        double between_strangers = 0;
        for (int pixel = 1; pixel < count; pixel++) {
            between_neighbours += colour_distance(image.pixels[pixel], image.pixels[pixel - 1]);
            between_strangers +=
                colour_distance(image.pixels[pixel], image.pixels[pixel * 7919 % count]);
        }
        if (between_strangers / count <= 120)
            fail_msg("%s is flat", entry.name);
        if (between_neighbours >= between_strangers / 2) /* noise has them equal */
            fail_msg("%s is noisy", entry.name);
        image_free(&image);
        scene_destroy(&scene);
    }
    scene_destroy(&plain);
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_portable_functions),
        cmocka_unit_test(test_the_distance_estimate_on_the_unit_circle),
        cmocka_unit_test(test_the_histogram_spans_every_count),
        cmocka_unit_test(test_high_counts_keep_their_fraction),
        cmocka_unit_test(test_samples_are_averaged_in_linear_light),
        cmocka_unit_test(test_histogram_colouring_gives_equal_areas),
        cmocka_unit_test(test_palettes_pass_through_their_stops),
        cmocka_unit_test(test_the_default_look_is_neither_flat_nor_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
