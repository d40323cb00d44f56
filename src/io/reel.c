/* A survey of each frame would let the colours and the limit jump with the luck of its samples. So
 * key frames are surveyed, and the frames between them get a blend. */
#include "io/reel.h"

#include "base/system.h"
#include "base/util.h"
#include "io/export.h"

#include <math.h>
#include <stdlib.h>

enum {
    KEYS_PER_OCTAVE = 2,
    SLOW_FRAMES_PER_KEY = 8, /* where the zoom changes little, as when c morphs */
    MOST_SLOW_KEYS = 64,
    MOST_KEYS = 1 << 15,
};

void reel_init(Reel *reel, const View *from, const Scene *scene, int frame_count)
{
    *reel = (Reel){.frame_count = frame_count};
    flight_init(&reel->flight, from, scene);
    scene_init(&reel->frame);
    scene_copy(&reel->frame, scene);
}

void reel_clear(Reel *reel)
{
    flight_clear(&reel->flight);
    scene_clear(&reel->frame);
    free(reel->keys);
}

static void go_to(Reel *reel, int place, int count)
{
    reel->share = count > 1 ? (double)place / (count - 1) : 1;
    flight_view(&reel->flight, reel->share, &reel->frame.view);
}

void reel_turn_to(Reel *reel, int frame)
{
    go_to(reel, frame, reel->frame_count);
}

static bool await_orbit(Picture *picture, const ReferenceSpec *spec, Error *error)
{
    const double glance_seconds = 0.05;
    Work work = WORK_BUSY;
    while ((work = store_obtain(&picture->references, spec, true, glance_seconds, error)) ==
           WORK_BUSY) {
        if (interrupt_requested() || (picture->progress && progress_cancelled(picture->progress)))
            return FAIL(error, "interrupted");
    }
    return work == WORK_DONE;
}

/* The orbit of the deepest view serves the frames on the way to it, unless c morphs. */
static bool choose_orbit(const Reel *reel, Picture *picture, Method *method, Error *error)
{
    *method = (Method){0};
    Plan plan = plan_choose(&reel->frame, picture->renderer.device->info.fast_fp64);
    if (!plan.perturbed)
        return true;
    Scene deepest = reel->frame; /* borrows its numbers */
    deepest.view = *flight_deep_end(&reel->flight, reel->share);
    Reference shared = {.spec = reference_spec(&deepest, plan.bits)};
    ReferenceSpec own = reference_spec(&reel->frame, plan.bits);
    method->reuse_orbit = reference_serves(&shared, &own);
    return !method->reuse_orbit || await_orbit(picture, &shared.spec, error);
}

/* The limit never falls on the way in, so what has shown its colours never turns black again. */
static void raise_limits(Reel *reel)
{
    const Flight *flight = &reel->flight;
    int last = reel->key_count - 1;
    int widest = view_depth(&flight->end) < view_depth(&flight->summit)
                     ? last
                     : (int)lround(flight->summit_share * last);
    for (int key = widest + 1; key <= last; key++)
        reel->keys[key].limit = int_max(reel->keys[key].limit, reel->keys[key - 1].limit);
    for (int key = widest - 1; key >= 0; key--)
        reel->keys[key].limit = int_max(reel->keys[key].limit, reel->keys[key + 1].limit);
}

bool reel_survey(Reel *reel, Picture *picture, Error *error)
{
    if (reel->frame.iterations != AUTOMATIC && reel->frame.look.cycle_length != AUTOMATIC)
        return true;
    double steps = fmax(ceil(flight_octaves(&reel->flight) * KEYS_PER_OCTAVE),
                        int_min(divide_up(reel->frame_count, SLOW_FRAMES_PER_KEY), MOST_SLOW_KEYS));
    reel->key_count = (int)fmin(steps + 1, int_min(reel->frame_count, MOST_KEYS));
    reel->keys = calloc((size_t)reel->key_count, sizeof *reel->keys);
    if (!reel->keys)
        return OUT_OF_MEMORY(error);
    double step = (picture->last_share - picture->first_share) / reel->key_count;
    for (int key = 0; key < reel->key_count; key++) {
        go_to(reel, key, reel->key_count);
        picture->last_share = picture->first_share + step;
        Method method;
        if (!choose_orbit(reel, picture, &method, error) ||
            !export_survey(&reel->frame, method, picture, error))
            return false;
        reel->keys[key] = picture->renderer.survey.spectrum;
        picture->first_share = picture->last_share;
    }
    raise_limits(reel);
    return true;
}

static double mix(double from, double to, double share)
{
    return from + (to - from) * share;
}

static bool is_empty(const Spectrum *spectrum)
{
    return spectrum->share_below[TALLY_BINS] == 0;
}

static void blend_colours(Spectrum *blend, const Spectrum *a, const Spectrum *b, double share)
{
    double base = mix((double)a->base_count + a->base_fraction,
                      (double)b->base_count + b->base_fraction, share);
    blend->base_count = (int)mix(a->base_count, b->base_count, share);
    blend->base_fraction = (float)(base - blend->base_count);
    blend->spread = (float)mix(a->spread, b->spread, share);
    for (int bin = 0; bin <= TALLY_BINS; bin++)
        blend->share_below[bin] = (float)mix(a->share_below[bin], b->share_below[bin], share);
}

static void blend_keys(Reel *reel)
{
    double place = reel->share * (reel->key_count - 1);
    const Spectrum *before = &reel->keys[(int)floor(place)];
    const Spectrum *after = &reel->keys[(int)ceil(place)];
    double share = place - floor(place);
    /* A view in which nothing escapes says nothing of colours. */
    blend_colours(&reel->blend, is_empty(before) ? after : before, is_empty(after) ? before : after,
                  share);
    reel->blend.limit = (int)mix(before->limit, after->limit, share);
}

bool reel_method(Reel *reel, Picture *picture, Method *method, Error *error)
{
    if (!choose_orbit(reel, picture, method, error))
        return false;
    if (reel->keys) {
        blend_keys(reel);
        method->spectrum = &reel->blend;
    }
    return true;
}
