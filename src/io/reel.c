#include "io/reel.h"

#include "base/util.h"
#include "io/export.h"

#include <math.h>
#include <stdlib.h>

enum {
    KEYS_PER_OCTAVE = 2,
    SLOW_FRAMES_PER_KEY = 8, /* where the zoom changes little, as when c morphs */
    MOST_SLOW_KEYS = 64,
    MOST_KEYS = 1 << 15,
    MOST_REACH = 4, /* keys on each side, in smoothing */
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
    free(reel->grading.keys);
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
        if (!picture_may_go_on(picture, error))
            return false;
    }
    return work == WORK_DONE;
}

/* The orbit of the deepest view serves the frames on the way to it, unless c morphs. */
static bool choose_orbit(const Reel *reel, Picture *picture, Method *method, Error *error)
{
    *method = (Method){0};
    Plan plan = plan_choose(&reel->frame, &picture->renderer.device->info);
    if (!plan.perturbed)
        return true;
    Scene deepest = reel->frame; /* borrows its numbers */
    deepest.view = *flight_deep_end(&reel->flight, reel->share);
    Reference shared = {.spec = reference_spec(&deepest, plan.bits)};
    ReferenceSpec own = reference_spec(&reel->frame, plan.bits);
    method->reuse_orbit = reference_serves(&shared, &own);
    return !method->reuse_orbit || await_orbit(picture, &shared.spec, error);
}

static bool grade(Reel *reel, Error *error)
{
    const double octaves_of_reach = 2.1;
    const Flight *flight = &reel->flight;
    int last = reel->grading.count - 1;
    grading_raise_limits(&reel->grading, view_depth(&flight->end) < view_depth(&flight->summit)
                                             ? last
                                             : (int)lround(flight->summit_share * last));
    /* Keys that are far apart in depth have no counts in common. */
    int reach = (int)fmin(MOST_REACH, octaves_of_reach * last / flight_octaves(flight));
    /* A histogram has no colours for counts below its lowest, so that one must stay true. */
    bool by_histogram = reel->frame.look.colouring == COLOURING_HISTOGRAM;
    return grading_smooth(&reel->grading, reach, by_histogram ? 0 : reach / 2, error);
}

bool reel_survey(Reel *reel, Picture *picture, Error *error)
{
    if (reel->frame.iterations != AUTOMATIC && reel->frame.look.cycle_length != AUTOMATIC)
        return true;
    Grading *grading = &reel->grading;
    double steps = fmax(ceil(flight_octaves(&reel->flight) * KEYS_PER_OCTAVE),
                        int_min(divide_up(reel->frame_count, SLOW_FRAMES_PER_KEY), MOST_SLOW_KEYS));
    grading->count = (int)fmin(steps + 1, int_min(reel->frame_count, MOST_KEYS));
    grading->keys = calloc((size_t)grading->count, sizeof *grading->keys);
    if (!grading->keys)
        return OUT_OF_MEMORY(error);
    double step = (picture->last_share - picture->first_share) / grading->count;
    for (int key = 0; key < grading->count; key++) {
        go_to(reel, key, grading->count);
        picture->last_share = picture->first_share + step;
        Method method;
        if (!choose_orbit(reel, picture, &method, error) ||
            !export_survey(&reel->frame, method, picture, error))
            return false;
        grading->keys[key] = picture->renderer.survey.spectrum;
        picture->first_share = picture->last_share;
    }
    return grade(reel, error);
}

bool reel_method(Reel *reel, Picture *picture, Method *method, Error *error)
{
    if (!choose_orbit(reel, picture, method, error))
        return false;
    if (reel->grading.keys) {
        grading_blend(&reel->grading, reel->share, &reel->blend);
        method->spectrum = &reel->blend;
    }
    return true;
}
