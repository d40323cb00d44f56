/* The language of looks, and what layers, gradients and the lock do to a picture. */
#include "support/device_fixture.h"

#include "io/scene_json.h"
#include "kernels/colour/layers.h"
#include "render/style.h"
#include "scene/gradient_edits.h"
#include "scene/gradient_files.h"
#include "scene/palette_table.h"
#include "scene/presets.h"
#include "scene/scene_args.h"
#include "scene/scene_diff.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static Scene scene_with_look(const char *options, const char *look)
{
    Scene scene = scene_of("%s", options);
    Error error;
    assert_works(look_load(&scene.look, look, false, &error));
    return scene;
}

/* As 0xRRGGBB, of a pixel outside the set. */
static unsigned colour_of(const char *look)
{
    Scene scene = scene_with_look("--center=3,0 --size=1x1", look);
    Image image = image_draw(device, &scene, (RenderOptions){0});
    unsigned colour = __builtin_bswap32(image.pixels[0]) >> 8;
    image_free(&image);
    scene_destroy(&scene);
    return colour;
}

static void test_blend_modes(void **state)
{
    (void)state;
    static const struct {
        const char *mode;
        unsigned colour;
    } cases[] = {
        {"normal", 0xcc3399},     {"multiply", 0x29147a},
        {"screen", 0xd685eb},     {"overlay", 0x5229d6},
        {"hard-light", 0xad29d6}, {"soft-light", 0x4b41d4},
        {"darken", 0x333399},     {"lighten", 0xcc66cc},
        {"difference", 0x993333}, {"add", 0xff99ff},
        {"subtract", 0x003333},   {"hue", 0xc2298f},
        {"saturation", 0x3366cc}, {"colour", 0xc2298f},
        {"luminance", 0x3d70d6},  {"normal opacity=0.2", 0x525cc2},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        char look[100];
        snprintf(look, sizeof look, "flat colour=#36c; flat colour=#c39 blend=%s",
                 cases[index].mode);
        assert_int_equal(colour_of(look), cases[index].colour);
    }
}

static void test_expressions_transfers_and_wraps(void **state)
{
    (void)state;
    static const struct {
        const char *layer;
        double level;
    } cases[] = {
        {"1 - 2 * 0.3", 0.4},
        {"-2^2 + 4.2", 0.2},
        {"2^-1^2", 0.5},
        {"(-0.5)^3 + 0.325", 0.2},
        {"sin(pi/6) * cos(0) / 2", 0.25},
        {"max(min(3, 0.6), frac(1.2)) - floor(0.9)", 0.6},
        {"log(exp(abs(-0.3))) + sqrt(0.01)", 0.4},
        {"0/0", 0},
        {"0.16 transfer=root", 0.4},
        {"15/255 transfer=log", 0.5},
        {"1.2", 1},
        {"1.2 wrap=repeat", 0.2},
        {"1.2 wrap=mirror", 0.8},
        {"0.1 density=3 offset=0.1", 0.4},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        char look[100];
        snprintf(look, sizeof look, "%s range=0,1 gradient=grey", cases[index].layer);
        assert_near(colour_of(look) & 255, cases[index].level * 255, 0.6);
    }
    assert_int_equal(colour_of("7 range=9,-1 gradient=grey"), 0x333333);
    assert_int_equal(colour_of("flat colour=#fff; flat colour=#0003"), 0xcccccc);
    assert_int_equal(colour_of("flat colour=#fff; flat colour=#000 where=inside"), 0xffffff);
}

static void test_a_bad_look_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"silky", "no such look"},
        {"smooth; stripe frequency=2", "layer 2"},
        {"smooth blend=burn", "multiply"},
        {"smooth opacity=2", "opacity"},
        {"smooth ligth=3", "'ligth' is no setting"},
        {"opacity=1", "begins with its source"},
        {"smooth range=1,1", "two different numbers"},
        {"sin(smooth", ")"},
        {"stripes frequency=2; stripes frequency=3", "share one"},
        {"trap; trap shape=ring; trap shape=line", "at most 2"},
        {"flat;flat;flat;flat;flat;flat;flat;flat;flat", "at most 8"},
        {"smooth gradient=#000@0,#fff", "every colour"},
        {"smooth gradient=/etc/passwd", "a scene holds"},
        {"palette=ember;", "no layer"},
    };
    Scene scene = scene_of("--look=silk");
    Look before = scene.look;
    for (int index = 0; index < LENGTH(cases); index++) {
        Error error;
        assert_refused(look_load(&scene.look, cases[index][0], false, &error), cases[index][1]);
        assert_true(layers_equal(&scene.look.layers, &before.layers));
        assert_true(palette_equal(&scene.look.palette, &before.palette));
    }
    scene_destroy(&scene);
}

static void assert_saves_whole(const Scene *scene)
{
    Error error;
    char *json = scene_json_print(scene, NULL, &error);
    Scene read;
    scene_init(&read);
    Import import = {.scene = &read};
    assert_works(scene_json_read(&import, json, &error));
    assert_int_equal(scene_diff(scene, &read), 0);
    scene_destroy(&read);
    free(json);
}

static int count_colours(const Image *image)
{
    bool seen[1 << 12] = {0};
    int count = 0;
    for (int pixel = 0; pixel < image->width * image->height; pixel++) {
        uint32_t rgb = image->pixels[pixel];
        bool *one = &seen[(rgb >> 4 & 15) | (rgb >> 8 & 0xf0) | (rgb >> 12 & 0xf00)];
        count += !*one;
        *one = true;
    }
    return count;
}

static void test_every_named_look_is_saved_and_lively_at_depth(void **state)
{
    (void)state;
    Preset entry;
    int index = 0;
    for (; preset_at(NAMED_LOOKS, index, &entry); index++) {
        Scene scene = scene_of("--size=96x64");
        Error error;
        assert_works(preset_load(GALLERY, "abyss", &scene, &error));
        assert_works(look_load(&scene.look, entry.name, false, &error));
        assert_int_equal(look_index(&scene.look, index + 1), index);
        assert_saves_whole(&scene);
        Image image = image_draw(device, &scene, (RenderOptions){0});
        if (count_colours(&image) < 12)
            fail_msg("%s is flat", entry.name);
        image_free(&image);
        scene_destroy(&scene);
    }
    assert_true(index >= 16 + COLOURING_COUNT);
}

/* The result of a new look on the same samples is that of a fresh drawing. */
static void test_a_look_with_no_new_channel_iterates_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *look;
        bool restyles;
    } cases[] = {
        {"stripes frequency=3 transfer=histogram gradient=ember; smooth blend=hue", true},
        {"sin(stripes * 9) * distance frequency=3 light=20", true},
        {"smooth transfer=root", true},
        {"stripes frequency=4", false},
        {"stripes frequency=3 memory=5", false},
        {"trap", false},
    };
    Scene first = scene_with_look("--zoom=3", "smooth light=90; stripes frequency=3 opacity=0.5");
    Renderer *renderer = renderer_for(device);
    draw_whole(renderer, &first, (RenderOptions){0});
    for (int index = 0; index < LENGTH(cases); index++) {
        Scene scene = scene_with_look("--zoom=3", cases[index].look);
        assert_int_equal(renderer_restyle(renderer, &scene.look), cases[index].restyles);
        if (cases[index].restyles) {
            assert_int_equal(renderer_status(renderer).samples, 1);
            Error error;
            assert_works(renderer_advance(renderer, INFINITY, &error) == WORK_DONE);
            Image images[] = {image_read(renderer), image_draw(device, &scene, (RenderOptions){0})};
            assert_same_image(&images[0], &images[1]);
            image_free(&images[0]);
            image_free(&images[1]);
        }
        scene_destroy(&scene);
    }
    renderer_close(renderer);
    scene_destroy(&first);
}

static int differences_from_middle(const Image *whole, const Scene *crop)
{
    Image part = image_draw(device, crop, (RenderOptions){0});
    int differences = 0;
    for (int pixel = 0; pixel < part.width * part.height; pixel++) {
        int row = pixel / part.width + (whole->height - part.height) / 2;
        int column = pixel % part.width + (whole->width - part.width) / 2;
        differences += part.pixels[pixel] != whole->pixels[row * whole->width + column];
    }
    image_free(&part);
    return differences;
}

static void test_a_crop_keeps_locked_colours(void **state)
{
    (void)state;
    static const char look[] = "smooth; stripes transfer=histogram gradient=grey blend=overlay";
    Scene scene = scene_with_look("--zoom=1 --iterations=300 --size=96x64", look);
    Renderer *renderer = renderer_for(device);
    draw_whole(renderer, &scene, (RenderOptions){0});
    Image whole = image_read(renderer);
    Scene crop = scene_with_look("--zoom=4 --iterations=300 --size=16x16", look);
    assert_true(differences_from_middle(&whole, &crop) > 200);
    crop.look.lock = (ColourLock){LOCK_HELD, *renderer_status(renderer).stats};
    assert_int_equal(differences_from_middle(&whole, &crop), 0);
    assert_saves_whole(&crop);
    image_free(&whole);
    renderer_close(renderer);
    scene_destroy(&crop);
    scene_destroy(&scene);
}

static void assert_prints(const Palette *palette, const char *expected)
{
    Text text = {0};
    palette_print_whole(&text, palette);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

static void test_the_spellings_of_stops(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"#fff,#0A8", "#ffffff,#00aa88"},
        {"#f008, #10203040", "#ff000088,#10203040"},
        {"#000@0.5,#fff@0,linear", "#ffffff@0,#000000@0.5,linear"},
        {"# Blues\n0.16 #206bcb\n0 #000764\n", "#000764@0,#206bcb@0.16"},
        {"#000 0%, #fff 64.25%", "#000000@0,#ffffff@0.6425"},
    };
    for (int index = 0; index < LENGTH(cases); index++) {
        Palette palette;
        Error error;
        assert_works(palette_load(&palette, cases[index][0], &error));
        assert_prints(&palette, cases[index][1]);
    }
}

static void test_a_gradient_passes_through_its_positions(void **state)
{
    (void)state;
    Palette palette;
    Error error;
    Colour table[PALETTE_SIZE + 1];
    assert_works(palette_load(&palette, "#f00@0.125,#0f00@0.25,#00f@0.25,#fff@0.75", &error));
    for (int linear = 0; linear < 2; linear++) {
        palette.linear = linear;
        palette_table(table, &palette);
        assert_near(table[128].r, 1, 1e-3);
        assert_near(table[192].alpha, 0.5, 1e-3);
        assert_near(table[255].g, 1, 0.02);
        assert_near(table[256].b, 1, 1e-3);
        assert_near(table[768].g, 1, 1e-3);
        assert_near(table[0].g, table[PALETTE_SIZE].g, 1e-3);
    }
    assert_near(table[512].r, 0.5, 1e-6);
    assert_near(table[0].g, 1.0 / 3, 1e-6);
}

static void test_ultra_fractal_gradients(void **state)
{
    (void)state;
    static const char file[] =
        "comment {\r\n by nobody\r\n}\r\n"
        "three {\r\ngradient:\r\n title=\"a smooth=yes\" smooth=no\r\n"
        " index=0 color=255 index=100 color=65280 index=-200 color=16711680\r\n}\r\n"
        "Half Clear {\ngradient:\n smooth=yes index=0 color=0 index=200 color=16777215\n"
        "opacity:\n smooth=no index=0 opacity=255 index=200 opacity=0\n}\n";
    static const char *const cases[][2] = {
        {NULL, "#ff0000@0,#00ff00@0.25,#0000ff@0.5,linear"},
        {"half clear", "#000000@0,#ffffff00@0.5"},
    };
    Palette palette;
    Error error;
    char text[sizeof file];
    for (int index = 0; index < LENGTH(cases); index++) {
        assert_works(
            gradient_read_ugr(&palette, memcpy(text, file, sizeof file), cases[index][0], &error));
        assert_prints(&palette, cases[index][1]);
    }
    assert_refused(gradient_read_ugr(&palette, memcpy(text, file, sizeof file), "four", &error),
                   "no gradient named 'four'");
}

static void test_gimp_gradients(void **state)
{
    (void)state;
    char text[] = "GIMP Gradient\nName: Four kinds\n4\n"
                  "0 0.05 0.25  0 0 0 1  1 1 1 0  0 0\n"
                  "0.25 0.375 0.5  0 0 0 1  1 1 1 1  2 0 0 0\n"
                  "0.5 0.625 0.75  1 0 0 1  0 0 1 1  0 1\n"
                  "0.75 0.8 1  1 0 0 1  0 1 0 1  5 0\n";
    static const struct {
        int position;
        Stop stop;
    } expected[] = {
        {250, {64, 64, 64, .transparency = 64}},      /* half way to the middle */
        {1500, {191, 191, 191, .transparency = 191}}, /* and on from there */
        {3125, {37, 37, .b = 37}},                    /* a sine */
        {6250, {0, 255, .b = 0}},                     /* round the hues */
        {7990, {255, 0, .b = 0}},                     /* a step */
        {8010, {0, 255, .b = 0}},
    };
    Palette palette;
    Error error;
    assert_works(gradient_read_ggr(&palette, text, &error));
    for (int index = 0; index < LENGTH(expected); index++) {
        Stop stop = palette_stop_at(&palette, expected[index].position);
        assert_near(stop.r, expected[index].stop.r, 1);
        assert_near(stop.g, expected[index].stop.g, 1);
        assert_near(stop.b, expected[index].stop.b, 1);
        assert_near(stop.transparency, expected[index].stop.transparency, 1);
    }
    char cut[] = "GIMP Gradient\n2\n0 0.25 0.5 0 0 0 1 1 1 1 1 0 0\n";
    assert_refused(gradient_read_ggr(&palette, cut, &error), "before its last segment");
}

static void test_editing_a_gradient(void **state)
{
    (void)state;
    Palette palette;
    Error error;
    assert_works(palette_load(&palette, "#100000,#200000,#300000,#400000", &error));
    gradient_give_positions(&palette);
    assert_int_equal(gradient_move(&palette, 1, 6000), 2);
    gradient_reverse(&palette);
    assert_prints(&palette, "#100000@0,#400000@0.25,#200000@0.4,#300000@0.5");
    assert_int_equal(gradient_move(&palette, 1, STOP_POSITIONS), 3);
    gradient_remove(&palette, 0);
    assert_prints(&palette, "#200000@0.4,#300000@0.5,#400000@0.9999");
    assert_works(palette_load(&palette, "#000@0,#fff@1", &error));
    assert_int_equal(gradient_move(&palette, 0, 3000), 1);
    gradient_reverse(&palette);
    assert_prints(&palette, "#ffffff@0,#000000@0.7,#000000@1");
    Palette other;
    gradient_randomise(&palette, 1);
    gradient_randomise(&other, 2);
    assert_true(palette.stop_count >= 5 && !palette_equal(&palette, &other));
}

static void test_splicing_layers(void **state)
{
    (void)state;
    Layers layers = {0};
    Error error;
    assert_works(layers_splice(&layers, 0, 0, "smooth; flat colour=#123; stripes", &error));
    assert_works(layers_splice(&layers, 0, 1, "trap gradient=#f00,#00f; bands", &error));
    assert_refused(layers_splice(&layers, 1, 1, "stripes frequency=2", &error), "share");
    assert_refused(layers_splice(&layers, 0, 4, "", &error), "no layer");
    Text text = {0};
    layers_print(&text, &layers);
    assert_string_equal(text.chars,
                        "trap gradient=#ff0000,#0000ff; bands; flat gradient=#112233; stripes;");
    text_free(&text);
}

/* Half are the values that arithmetic stumbles on. */
static float random_bits(uint64_t *seed)
{
    static const float extremes[] = {NAN, -NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_MIN, 0};
    FloatBits any = {.bits = (int)(random_fraction(seed) * 0x1p32 - 0x1p31)};
    int index = (int)(random_fraction(seed) * 2 * LENGTH(extremes));
    return index < LENGTH(extremes) ? extremes[index] : any.value;
}

static void paint_random_samples(const Scene *scene, uint64_t *seed)
{
    static StyleTables style;
    const IterationStats stats = {.spread = 1};
    style_tables(&style, scene, &stats);
    PaintParams paint = style_params(scene, &stats);
    paint.format = sample_format(style_channels(scene, &scene->look), MAX_ITERATIONS);
    float channels[CHANNEL_COUNT];
    PaintBuffers buffers = {.samples.channels = channels, .tables = &style.tables};
    for (int round = 0; round < 2000; round++) {
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            channels[channel] = random_bits(seed);
        Sample sample = {round % 4 ? SAMPLE_ESCAPED : SAMPLE_CYCLE, fabsf(random_bits(seed)),
                         (i64)pow(MAX_ITERATIONS, random_fraction(seed))};
        float turns = count_turns(&paint, paint.scale, buffers.tables, sample.count,
                                  smooth_fraction(sample.norm, paint.escape_level));
        Colour colour = sample_colour(&paint, &buffers, 0, sample, turns);
        assert_near(colour.r, 0.5, 0.501);
        assert_near(colour.g, 0.5, 0.501);
        assert_near(colour.b, 0.5, 0.501);
    }
}

/* A NaN would index outside a gradient. */
static void test_any_numbers_in_a_sample_give_a_colour(void **state)
{
    (void)state;
    static const char *const options[] = {"", "--density=100 --interior=shaded", "--formula=newton",
                                          "--formula=nova --cycle-length=7"};
    uint64_t seed = 5;
    Preset look;
    for (int index = 0; preset_at(NAMED_LOOKS, index, &look); index++) {
        for (int variant = 0; variant < LENGTH(options); variant++) {
            Scene scene = scene_of("--look=%s %s", look.name, options[variant]);
            paint_random_samples(&scene, &seed);
            scene_destroy(&scene);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_editing_a_gradient),
        cmocka_unit_test(test_splicing_layers),
        cmocka_unit_test(test_blend_modes),
        cmocka_unit_test(test_expressions_transfers_and_wraps),
        cmocka_unit_test(test_any_numbers_in_a_sample_give_a_colour),
        cmocka_unit_test(test_a_bad_look_is_refused_with_its_cause),
        cmocka_unit_test(test_every_named_look_is_saved_and_lively_at_depth),
        cmocka_unit_test(test_a_look_with_no_new_channel_iterates_nothing),
        cmocka_unit_test(test_a_crop_keeps_locked_colours),
        cmocka_unit_test(test_the_spellings_of_stops),
        cmocka_unit_test(test_a_gradient_passes_through_its_positions),
        cmocka_unit_test(test_ultra_fractal_gradients),
        cmocka_unit_test(test_gimp_gradients),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
