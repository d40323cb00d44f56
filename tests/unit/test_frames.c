/* A film's flight, and the steadiness of its colours and limit. */
#include "support/support.h"

#include "video/frames.h"

#include <math.h>

static void far_views_are_joined_through_a_view_of_both(void **state)
{
    (void)state;
    Scene from = scene_of("--mandelbrot --center=-2,0 --zoom=1e20");
    Scene to = scene_of("--mandelbrot --center=i --zoom=1e400 --rotate=40");
    const int steps = 500;
    CameraPath path;
    camera_path_init(&path, &from.view, &to.view, PATH_AUTO);
    View view;
    view_init(&view);
    int even_steps = 0;
    double depth = view_depth(&from.view);
    for (int step = 1; step <= steps; step++) {
        camera_path_view(&path, (double)step / steps, &view);
        Offset target =
            view_offset_of(&view, &camera_path_deep_end(&path, (double)step / steps)->center);
        assert_true(hypot(target.x, target.y) < 0.5);
        even_steps +=
            fabs(fabs(view_depth(&view) - depth) - camera_path_octaves(&path) / steps) < 1e-6;
        depth = view_depth(&view);
    }
    assert_in_range(even_steps, steps - 1, steps);
    assert_true(view_equal(&view, &to.view));
    view_destroy(&view);
    camera_path_destroy(&path);
    scene_destroy(&from);
    scene_destroy(&to);
}

static void a_morph_settles_within_the_square_of_the_height(void **state)
{
    (void)state;
    Scene from = scene_of("--julia=0.25");
    Scene to = scene_of("--julia=i --zoom=1e50");
    CameraPath path;
    camera_path_init(&path, &from.view, &to.view, PATH_AUTO);
    camera_path_view(&path, 0.99, &from.view);
    Point apart;
    point_init(&apart);
    point_add(&apart, &from.view.c, -1, &to.view.c);
    assert_near(decimal_log2(&apart.im), -2 * view_depth(&from.view), 4);
    point_destroy(&apart);
    camera_path_destroy(&path);
    scene_destroy(&from);
    scene_destroy(&to);
}

/* Where the smooth colouring puts a count, in turns of the palette. */
static double turns_of(const IterationStats *stats, double count)
{
    double excess = count - (double)stats->base_count - stats->base_fraction;
    return 0.19 * log2(1 + fmax(excess / stats->spread, -0.5));
}

/* The largest change of pace, from one frame to the next, in the colour of a typical count. */
static double worst_lurch(const IterationStats *all_stats, const IterationStats *own, int frames)
{
    double worst = 0;
    for (int frame = 1; frame < frames - 1; frame++) {
        double count =
            (double)own[frame].base_count + own[frame].base_fraction + 2.0 * own[frame].spread;
        worst = fmax(worst, fabs(turns_of(&all_stats[frame - 1], count) -
                                 2 * turns_of(&all_stats[frame], count) +
                                 turns_of(&all_stats[frame + 1], count)));
    }
    return worst;
}

static void colours_and_the_limit_are_steadier_than_each_frames_own(void **state)
{
    (void)state;
    enum {
        FRAMES = 320
    };
    static IterationStats own[FRAMES], blended[FRAMES];
    Error error;
    Device *device = open_or_skip((DeviceChoice){.kind = DEVICE_CPU});
    Scene scene = scene_of("--mandelbrot --center=-1.7598171308048,0.0125933107997 --zoom=1e9");
    Renderer *renderer = renderer_for(device);
    OfflineRenderer offline = offline_renderer(renderer, NULL);
    Frames frames;
    Timeline timeline;
    timeline_of_flight(&timeline, NULL, &scene, (Move){.seconds = 1});
    frames_init(&frames, &timeline, &scene, FRAMES);
    assert_works(frames_prepass(&frames, &offline, &error));
    for (int frame = 0; frame < FRAMES; frame++) {
        frames_turn_to(&frames, frame);
        assert_works(frames_grade(&frames, &offline, &error));
        blended[frame] = frames.frame.grade.stats;
        frames.frame.grade.has_stats = false;
        assert_works(offline_prepass(&offline, &frames.frame, &error));
        own[frame] = *renderer_status(renderer).stats;
        assert_true(frame == 0 || blended[frame].limit >= blended[frame - 1].limit);
    }
    double lurch = worst_lurch(blended, own, FRAMES);
    print_message("worst lurch: %.4f turns, against %.4f\n", lurch, worst_lurch(own, own, FRAMES));
    assert_true(lurch < 0.02 && lurch < worst_lurch(own, own, FRAMES) / 2);
    frames_destroy(&frames);
    timeline_destroy(&timeline);
    renderer_close(renderer);
    scene_destroy(&scene);
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_views_are_joined_through_a_view_of_both),
        cmocka_unit_test(a_morph_settles_within_the_square_of_the_height),
        cmocka_unit_test(colours_and_the_limit_are_steadier_than_each_frames_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
