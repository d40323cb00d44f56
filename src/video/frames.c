#include "video/frames.h"

#include "base/memory.h"
#include "base/util.h"
#include "deep/reference.h"
#include "device/lab/user_source.h"
#include "render/kernel_inputs.h"
#include "scene/scene_between.h"

#include <math.h>
#include <stdlib.h>

enum {
    KEYS_PER_OCTAVE = 2,
    SLOW_FRAMES_PER_KEY = 8, /* where the zoom changes little, as when c morphs */
    MAX_SLOW_KEYS = 64,
    MAX_KEYS = 1 << 15,
    MAX_REACH = 4, /* keys on each side, in smoothing */
};

void frames_init(Frames *frames, const Timeline *timeline, const Scene *format, int frame_count)
{
    *frames = (Frames){timeline, xcalloc((size_t)timeline->count, sizeof(Shot)),
                       .frame_count = frame_count};
    for (int key = 0; key < timeline->count; key++)
        camera_path_init(&frames->shots[key].path, &timeline_origin(timeline, key)->view,
                         &timeline->keys[key].scene.view, (PathKind)timeline->keys[key].move.path);
    scene_init(&frames->frame);
    scene_copy(&frames->frame, format);
}

void frames_destroy(Frames *frames)
{
    for (Shot *shot = frames->shots; shot < frames->shots + frames->timeline->count; shot++) {
        camera_path_destroy(&shot->path);
        free(shot->keyframes.keys);
        free(shot->keyframes.offsets);
    }
    free(frames->shots);
    scene_destroy(&frames->frame);
}

static Shot *shot_of(const Frames *frames)
{
    return &frames->shots[frames->moment.key];
}

void frames_go_to(Frames *frames, Moment moment)
{
    const Timeline *timeline = frames->timeline;
    frames->moment = moment;
    scene_between(&frames->frame, timeline_origin(timeline, moment.key),
                  &timeline->keys[moment.key].scene, moment.fraction);
    camera_path_view(&shot_of(frames)->path, moment.fraction, &frames->frame.view);
    grade_reset(&frames->frame.grade);
}

static double fraction_of(double index, int count)
{
    return count > 1 ? index / (count - 1) : 1;
}

void frames_turn_to(Frames *frames, double frame)
{
    frames_go_to(frames,
                 timeline_moment(frames->timeline, fraction_of(frame, frames->frame_count)));
    Scene *scene = &frames->frame;
    if (scene->kernel && user_source_is_whole(scene->kernel))
        kernel_set_input(&scene->view, "time",
                         kernel_inputs(scene).time +
                             frame * timeline_seconds(frames->timeline) / frames->frame_count,
                         0);
}

void frames_share_orbit(Scene *scene, const View *deepest, const OfflineRenderer *offline)
{
    Grade *grade = &scene->grade;
    grade->checksum = scene_checksum(scene);
    Precision precision = precision_choose(scene, renderer_status(offline->renderer).device);
    if (!precision.perturbed)
        return;
    Scene last = *scene; /* borrows its numbers */
    last.view = *deepest;
    Reference shared = {.spec = reference_spec(&last, precision.bits)};
    ReferenceSpec own = reference_spec(scene, precision.bits);
    grade->has_orbit = reference_serves(&shared, &own);
    grade->orbit_exponent = shared.spec.radius_exponent;
    point_copy(&grade->orbit_center, &deepest->center);
}

/* The orbit of the deepest view serves the frames on the way to it, unless c morphs. */
static void choose_orbit(Frames *frames, const OfflineRenderer *offline)
{
    frames_share_orbit(&frames->frame,
                       camera_path_deep_end(&shot_of(frames)->path, frames->moment.fraction),
                       offline);
}

static bool smooth_keys(Frames *frames, Error *error)
{
    const double octaves_of_reach = 2.1;
    const CameraPath *path = &shot_of(frames)->path;
    ColourKeyframes *keyframes = &shot_of(frames)->keyframes;
    int last = keyframes->count - 1;
    if (frames->frame.iterations == AUTOMATIC)
        colour_keyframes_raise_limits(keyframes, view_depth(&path->end) < view_depth(&path->summit)
                                                     ? last
                                                     : (int)lround(path->summit_fraction * last));
    /* Keys that are far apart in depth have no counts in common. */
    int reach = (int)fmin(MAX_REACH, octaves_of_reach * last / camera_path_octaves(path));
    /* A histogram has no colours for counts below its lowest, so that one must stay true. */
    bool by_histogram = false;
    for (int index = 0; index < frames->frame.look.layers.count; index++) {
        const Layer *layer = &frames->frame.look.layers.items[index];
        by_histogram |= layer->transfer == TRANSFER_HISTOGRAM && layer_is_by_count(layer);
    }
    if (!colour_keyframes_smooth(keyframes, reach, by_histogram ? 0 : reach / 2, error))
        return false;
    /* Only a film that starts at the whole set may start in any colours. */
    if (!camera_path_morphs(path) && reach > 0)
        colour_keyframes_hold_palette(keyframes, &frames->frame,
                                      !frames->timeline->starts_anywhere);
    return true;
}

bool frames_check(Frames *frames, const OfflineRenderer *offline, Error *error)
{
    /* From the end, which is nearly always the deepest. */
    for (int frame = frames->frame_count - 1; frame >= 0; frame--) {
        frames_turn_to(frames, frame);
        if (scene_family(&frames->frame) == FAMILY_QUADRATIC && frames->frame.view.stretch == 1 &&
            frames->timeline->count <= 2)
            return true;
        if (!offline_may_go_on(offline, error))
            return false;
        if (!precision_check(&frames->frame, renderer_status(offline->renderer).device, error))
            return LOCATE(error, "frame %d of %d", frame + 1, frames->frame_count);
    }
    return true;
}

static int count_keyframes(const Frames *frames, int key)
{
    const Timeline *timeline = frames->timeline;
    const Move *move = &timeline->keys[key].move;
    const Scene *scene = &timeline->keys[key].scene;
    bool moves = timeline_origin(timeline, key) != scene;
    if ((scene->iterations != AUTOMATIC && look_has_ranges(&scene->look, NULL)) ||
        (!moves && move->hold == 0 && key < timeline->count - 1))
        return 0;
    int frame_count =
        moves ? (int)ceil(move->seconds / timeline_seconds(timeline) * frames->frame_count) : 1;
    double steps = fmax(ceil(camera_path_octaves(&frames->shots[key].path) * KEYS_PER_OCTAVE),
                        int_min(divide_up(frame_count, SLOW_FRAMES_PER_KEY), MAX_SLOW_KEYS));
    return (int)fmin(steps + 1, int_min(frame_count, MAX_KEYS / int_max(timeline->count - 1, 1)));
}

static bool prepass_shot(Frames *frames, int key, double step, OfflineRenderer *offline,
                         Error *error)
{
    ColourKeyframes *keyframes = &frames->shots[key].keyframes;
    keyframes->keys = calloc((size_t)keyframes->count, sizeof *keyframes->keys);
    keyframes->offsets = calloc((size_t)keyframes->count, sizeof *keyframes->offsets);
    if (!keyframes->keys || !keyframes->offsets)
        return OUT_OF_MEMORY(error);
    for (int index = 0; index < keyframes->count; index++) {
        frames_go_to(frames, (Moment){key, fraction_of(index, keyframes->count)});
        offline->last_fraction = offline->first_fraction + step;
        choose_orbit(frames, offline);
        if (!offline_prepass(offline, &frames->frame, error))
            return false;
        keyframes->keys[index] = *renderer_status(offline->renderer).stats;
        offline->first_fraction = offline->last_fraction;
    }
    return smooth_keys(frames, error);
}

bool frames_prepass(Frames *frames, OfflineRenderer *offline, Error *error)
{
    int count = 0;
    for (int key = 0; key < frames->timeline->count; key++)
        count += frames->shots[key].keyframes.count = count_keyframes(frames, key);
    double step = (offline->last_fraction - offline->first_fraction) / int_max(count, 1);
    bool ok = true;
    for (int key = 0; ok && key < frames->timeline->count; key++)
        ok = frames->shots[key].keyframes.count == 0 ||
             prepass_shot(frames, key, step, offline, error);
    return ok;
}

/* The least change of c can multiply the counts, so key frames say little of those between. */
static bool raise_to_own_limit(const Frames *frames, OfflineRenderer *offline, i64 *limit,
                               Error *error)
{
    double last_fraction = offline->last_fraction;
    offline->last_fraction = offline->first_fraction;
    bool ok = offline_prepass(offline, &frames->frame, error);
    offline->last_fraction = last_fraction;
    *limit = i64_max(*limit, renderer_status(offline->renderer).limit);
    return ok;
}

void frames_colour(Frames *frames)
{
    Scene *frame = &frames->frame;
    const ColourKeyframes *keyframes = &shot_of(frames)->keyframes;
    frame->grade.checksum = scene_checksum(frame);
    frame->grade.has_stats = keyframes->count > 0;
    double offset =
        keyframes->count > 0
            ? colour_keyframes_blend(keyframes, frames->moment.fraction, &frame->grade.stats)
            : 0;
    if (offset != 0)
        frame->look.offset = remainder(frame->look.offset + offset, 1);
}

bool frames_grade(Frames *frames, OfflineRenderer *offline, Error *error)
{
    Grade *grade = &frames->frame.grade;
    choose_orbit(frames, offline);
    i64 own_limit = 0;
    if (camera_path_morphs(&shot_of(frames)->path) && frames->frame.iterations == AUTOMATIC &&
        !raise_to_own_limit(frames, offline, &own_limit, error))
        return false;
    frames_colour(frames);
    grade->stats.limit = i64_max(grade->stats.limit, own_limit);
    return true;
}
