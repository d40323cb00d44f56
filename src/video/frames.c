#include "video/frames.h"

#include "base/util.h"
#include "deep/reference.h"

#include <math.h>
#include <stdlib.h>

enum {
    KEYS_PER_OCTAVE = 2,
    SLOW_FRAMES_PER_KEY = 8, /* where the zoom changes little, as when c morphs */
    MAX_SLOW_KEYS = 64,
    MAX_KEYS = 1 << 15,
    MAX_REACH = 4, /* keys on each side, in smoothing */
};

void frames_init(Frames *frames, const View *from, const Scene *scene, int frame_count)
{
    *frames = (Frames){.frame_count = frame_count};
    camera_path_init(&frames->path, from, scene);
    scene_init(&frames->frame);
    scene_copy(&frames->frame, scene);
}

void frames_destroy(Frames *frames)
{
    camera_path_destroy(&frames->path);
    scene_destroy(&frames->frame);
    free(frames->keyframes.keys);
}

static void go_to(Frames *frames, int index, int count)
{
    frames->fraction = count > 1 ? (double)index / (count - 1) : 1;
    camera_path_view(&frames->path, frames->fraction, &frames->frame.view);
    grade_reset(&frames->frame.grade);
}

void frames_turn_to(Frames *frames, int frame)
{
    go_to(frames, frame, frames->frame_count);
}

/* The orbit of the deepest view serves the frames on the way to it, unless c morphs. */
static void choose_orbit(Frames *frames, const OfflineRenderer *offline)
{
    Grade *grade = &frames->frame.grade;
    grade->checksum = scene_checksum(&frames->frame);
    Precision precision =
        precision_choose(&frames->frame, renderer_status(offline->renderer).device);
    if (!precision.perturbed)
        return;
    Scene deepest = frames->frame; /* borrows its numbers */
    deepest.view = *camera_path_deep_end(&frames->path, frames->fraction);
    Reference shared = {.spec = reference_spec(&deepest, precision.bits)};
    ReferenceSpec own = reference_spec(&frames->frame, precision.bits);
    grade->has_orbit = reference_serves(&shared, &own);
    grade->orbit_exponent = shared.spec.radius_exponent;
    point_copy(&grade->orbit_center, &deepest.view.center);
}

static bool smooth_keys(Frames *frames, Error *error)
{
    const double octaves_of_reach = 2.1;
    const CameraPath *path = &frames->path;
    int last = frames->keyframes.count - 1;
    colour_keyframes_raise_limits(&frames->keyframes,
                                  view_depth(&path->end) < view_depth(&path->summit)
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
    return colour_keyframes_smooth(&frames->keyframes, reach, by_histogram ? 0 : reach / 2, error);
}

bool frames_check(Frames *frames, const OfflineRenderer *offline, Error *error)
{
    /* From the end, which is nearly always the deepest. */
    for (int frame = frames->frame_count - 1; frame >= 0; frame--) {
        frames_turn_to(frames, frame);
        if (scene_family(&frames->frame) == FAMILY_QUADRATIC && frames->frame.view.stretch == 1)
            return true;
        if (!offline_may_go_on(offline, error))
            return false;
        if (!precision_check(&frames->frame, renderer_status(offline->renderer).device, error))
            return LOCATE(error, "frame %d of %d", frame + 1, frames->frame_count);
    }
    return true;
}

bool frames_prepass(Frames *frames, OfflineRenderer *offline, Error *error)
{
    if (frames->frame.iterations != AUTOMATIC && look_has_ranges(&frames->frame.look, NULL))
        return true;
    ColourKeyframes *keyframes = &frames->keyframes;
    double steps =
        fmax(ceil(camera_path_octaves(&frames->path) * KEYS_PER_OCTAVE),
             int_min(divide_up(frames->frame_count, SLOW_FRAMES_PER_KEY), MAX_SLOW_KEYS));
    keyframes->count = (int)fmin(steps + 1, int_min(frames->frame_count, MAX_KEYS));
    keyframes->keys = calloc((size_t)keyframes->count, sizeof *keyframes->keys);
    if (!keyframes->keys)
        return OUT_OF_MEMORY(error);
    double step = (offline->last_fraction - offline->first_fraction) / keyframes->count;
    for (int key = 0; key < keyframes->count; key++) {
        go_to(frames, key, keyframes->count);
        offline->last_fraction = offline->first_fraction + step;
        choose_orbit(frames, offline);
        if (!offline_prepass(offline, &frames->frame, error))
            return false;
        keyframes->keys[key] = *renderer_status(offline->renderer).stats;
        offline->first_fraction = offline->last_fraction;
    }
    return smooth_keys(frames, error);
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

bool frames_grade(Frames *frames, OfflineRenderer *offline, Error *error)
{
    Grade *grade = &frames->frame.grade;
    choose_orbit(frames, offline);
    if (!frames->keyframes.keys)
        return true;
    colour_keyframes_blend(&frames->keyframes, frames->fraction, &grade->stats);
    bool morphs = !view_same_set(&frames->path.start, &frames->path.end);
    if (morphs && frames->frame.iterations == AUTOMATIC &&
        !raise_to_own_limit(frames, offline, &grade->stats.limit, error))
        return false;
    grade->has_stats = true;
    return true;
}
