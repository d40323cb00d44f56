#include "video/zoom_map.h"

#include "base/util.h"
#include "render/style.h"

enum {
    MAX_MAP_SIDE = 8192,
};

/* Samples round the rim, to a pixel there. Only the corners lie so far out, and every ring inside
 * has more. */
static const double RIM_DENSITY = 0.75;

static bool same_samples(const Scene *a, const Scene *b)
{
    StatisticsSpec first = style_statistics(a, &a->look), second = style_statistics(b, &b->look);
    return style_channels(a, &a->look) == style_channels(b, &b->look) &&
           style_statistics_serve(&first, &second) && a->escape_radius == b->escape_radius &&
           a->precision == b->precision;
}

bool zoom_map_suits(const Timeline *timeline, Error *error)
{
    const Scene *first = &timeline->keys->scene;
    for (const KeyScene *key = timeline->keys; key < timeline->keys + timeline->count; key++) {
        const View *view = &key->scene.view;
        bool same_stretch =
            view->stretch == first->view.stretch &&
            (view->stretch == 1 || (view->stretch_angle == first->view.stretch_angle &&
                                    view->rotate == first->view.rotate));
        const char *change = !view_same_set(view, &first->view) || key->move.path > PATH_STRAIGHT
                                 ? "c or the formula"
                             : !point_equal(&view->center, &first->view.center) ? "the centre"
                             : !same_stretch                                    ? "the stretch"
                             : !same_samples(&key->scene, first)                ? "what is iterated"
                                                                                : NULL;
        if (change)
            return REFUSE(error,
                          "an exponential map makes only zooms into one point, and here %s changes",
                          change);
    }
    return (!first->kernel ||
            REFUSE(error, "an exponential map cannot be drawn by your own kernel")) &&
           (int_max(first->width, first->height) <= MAX_MAP_SIDE ||
            REFUSE(error, "an exponential map makes frames of at most %d a side", MAX_MAP_SIDE));
}

bool zoom_map_pays(const Timeline *timeline, int frame_count)
{
    const double min_octaves = 20, min_frames_per_octave = 6;
    double octaves = 0;
    for (int key = 1; key < timeline->count; key++)
        octaves += fabs(view_depth(&timeline->keys[key].scene.view) -
                        view_depth(&timeline->keys[key - 1].scene.view));
    return octaves >= min_octaves && frame_count >= min_frames_per_octave * (octaves + MAP_STRIPS);
}

static void forget(ZoomMap *map)
{
    for (int slot = 0; slot < LENGTH(map->held); slot++)
        map->held[slot] = -1;
}

void zoom_map_init(ZoomMap *map, Frames *frames, double shutter)
{
    const Timeline *timeline = frames->timeline;
    const Scene *frame = &frames->frame;
    *map = (ZoomMap){frames, shutter, .deepest = &timeline->keys->scene, .first_depth = INFINITY};
    for (const KeyScene *key = timeline->keys; key < timeline->keys + timeline->count; key++) {
        map->first_depth = fmin(map->first_depth, view_depth(&key->scene.view));
        if (view_depth(&key->scene.view) > view_depth(&map->deepest->view))
            map->deepest = &key->scene;
    }
    map->last_octave = (int)(view_depth(&map->deepest->view) - map->first_depth);
    double diagonal =
        sqrt((double)frame->width * frame->width + (double)frame->height * frame->height);
    double columns = PI * diagonal * RIM_DENSITY * (frame->samples > 1 ? sqrt(2) : 1);
    map->shape.columns = (int)ceil(columns);
    map->shape.rows = (int)ceil(columns * log(2) / (2 * PI));
    map->shape.core_side = (int)ceil(diagonal * 8 / (1 << MAP_STRIPS));
    scene_init(&map->part);
    forget(map);
}

void zoom_map_destroy(ZoomMap *map)
{
    scene_destroy(&map->part);
}

/* The highest of any frame that is no deeper than this. */
static i64 limit_down_to(const ZoomMap *map, double depth)
{
    const Frames *frames = map->frames;
    i64 limit = 1;
    for (int key = 0; key < frames->timeline->count; key++) {
        const ColourKeyframes *keyframes = &frames->shots[key].keyframes;
        const CameraPath *path = &frames->shots[key].path;
        double first = view_depth(&path->start), span = view_depth(&path->end) - first;
        if (fmin(first, first + span) <= depth)
            limit = i64_max(limit, frames->timeline->keys[key].scene.iterations);
        for (int index = 0; index < keyframes->count; index++) {
            if (first + span * (index + (span > 0 ? -1 : 1)) / int_max(keyframes->count - 1, 1) <=
                depth)
                limit = i64_max(limit, keyframes->keys[index].limit);
        }
    }
    return limit;
}

/* A part is drawn in the view whose corners lie on its rim, with pixels half the frame's size.
 * Those within the last such view are drawn in that one, since the reference orbit serves no
 * deeper. */
static bool draw_part(ZoomMap *map, MapUse use, int octave, OfflineRenderer *offline, Error *error)
{
    const Scene *frame = &map->frames->frame;
    Scene *part = &map->part;
    int view_octave = int_min(octave, map->last_octave);
    scene_copy(part, map->deepest);
    part->view.rotate = map->frames->timeline->keys->scene.view.rotate;
    view_set_depth(&part->view, map->first_depth + view_octave);
    part->width = 2 * frame->width;
    part->height = 2 * frame->height;
    part->samples = 1;
    part->iterations = limit_down_to(map, map->first_depth + octave + 1);
    part->look.lock = (ColourLock){.state = LOCK_OFF};
    grade_reset(&part->grade);
    View deepest = map->deepest->view; /* borrows its numbers */
    deepest.rotate = part->view.rotate;
    frames_share_orbit(part, &deepest, offline);
    double rim = sqrt((double)frame->width * frame->width + (double)frame->height * frame->height);
    MapRegion region = {
        use, map->shape, limit_down_to(map, INFINITY), octave % MAP_STRIPS,
        (float)ldexp(rim, view_octave - octave - (use == MAP_CORE ? MAP_STRIPS : 0))};
    renderer_start(offline->renderer, part, (RenderOptions){.unpainted = true});
    return offline_draw(offline, (Region){.map = region}, 8, error);
}

bool zoom_map_is_lost(const ZoomMap *map, const OfflineRenderer *offline)
{
    return map->on_fallback != (renderer_status(offline->renderer).fallback != NULL);
}

static bool draw_parts(ZoomMap *map, int octave, OfflineRenderer *offline, Error *error)
{
    for (int index = 0; index <= MAP_STRIPS; index++) {
        bool is_core = index == MAP_STRIPS;
        int wanted = is_core ? octave : octave + index;
        int *held = &map->held[is_core ? MAP_STRIPS : wanted % MAP_STRIPS];
        if (*held != wanted &&
            !draw_part(map, is_core ? MAP_CORE : MAP_STRIP, wanted, offline, error))
            return false;
        *held = wanted;
        if (zoom_map_is_lost(map, offline)) {
            map->on_fallback = true;
            forget(map);
            index = -1;
        }
    }
    return true;
}

bool zoom_map_prepare(ZoomMap *map, int frame, OfflineRenderer *offline, RenderOptions *options,
                      MapRegion *region, Error *error)
{
    static const Precision unused = {.bits = 32};
    Frames *frames = map->frames;
    const Scene *scene = &frames->frame;
    MapLookup lookup = map->shape;
    for (int side = -1; side <= 1 && map->shutter > 0; side += 2) {
        frames_turn_to(frames, clamp(frame + side * map->shutter / 2, 0, frames->frame_count - 1));
        lookup.blur_octaves += (float)(side * (view_depth(&scene->view) - map->first_depth));
        lookup.blur_turns -= (float)(side * scene->view.rotate / 360);
    }
    frames_turn_to(frames, frame);
    double octaves = view_depth(&scene->view) - map->first_depth;
    int octave = (int)clamp(octaves - fabsf(lookup.blur_octaves) / 2, 0, map->last_octave);
    if (!draw_parts(map, octave, offline, error))
        return false;
    frames_colour(frames);
    double shrink = exp2(octave - octaves);
    lookup.first_slot = octave % MAP_STRIPS;
    lookup.finest_strip = map->last_octave - octave;
    lookup.pixel =
        (float)(2 * shrink /
                sqrt((double)scene->width * scene->width + (double)scene->height * scene->height));
    lookup.pixel_ratio = (float)(2 * shrink);
    lookup.turns =
        (float)remainder((frames->timeline->keys->scene.view.rotate - scene->view.rotate) / 360, 1);
    *options = (RenderOptions){.precision = &unused};
    *region = (MapRegion){MAP_FRAME, .lookup = lookup};
    return true;
}
