#include "deep/reference_cache.h"

#include "deep/reference_compute.h"

static bool compute(void *reference, Progress *progress, Error *error)
{
    return reference_compute(reference, progress, error);
}

static bool suits(const Reference *reference, const ReferenceSpec *spec, bool exact)
{
    return exact ? reference_spec_equal(&reference->spec, spec) : reference_serves(reference, spec);
}

static Work collect(ReferenceCache *cache, double seconds, Error *error)
{
    Work work = task_wait(&cache->task, seconds, error);
    if (work == WORK_FAILED)
        reference_destroy(&cache->coming);
    if (work == WORK_DONE) {
        if (cache->serial > 0)
            reference_destroy(&cache->newest);
        cache->newest = cache->coming;
        cache->serial++;
    }
    return work;
}

static KeptOrbits *kept_orbits_for(ReferenceCache *cache, const ReferenceSpec *spec)
{
    const ReferenceSpec *last = &cache->newest.spec;
    bool moves = cache->serial > 0 && (last->radius_exponent != spec->radius_exponent ||
                                       !point_equal(&last->view.center, &spec->view.center));
    if (!cache->kept && (cache->explores || moves))
        cache->kept = kept_orbits_open();
    return cache->kept;
}

Work reference_cache_obtain(ReferenceCache *cache, const ReferenceSpec *spec, bool exact,
                            double seconds, Error *error)
{
    if (cache->serial > 0 && suits(&cache->newest, spec, exact))
        return WORK_DONE;
    /* Only its spec may be read while the task works on it. */
    if (cache->task.running &&
        !suits(&(Reference){.spec = cache->coming.spec, .unfinished = true}, spec, exact))
        reference_cache_cancel(cache);
    if (!cache->task.running) {
        reference_init(&cache->coming, spec);
        cache->coming.threads = cache->threads;
        cache->coming.kept = kept_orbits_for(cache, spec);
        cache->coming.engine = cache->engine;
        if (!task_start(&cache->task, compute, &cache->coming, error)) {
            reference_destroy(&cache->coming);
            return WORK_FAILED;
        }
    }
    return collect(cache, seconds, error);
}

void reference_cache_cancel(ReferenceCache *cache)
{
    if (cache->task.running) {
        task_cancel(&cache->task);
        reference_destroy(&cache->coming);
    }
}

void reference_cache_close(ReferenceCache *cache)
{
    reference_cache_cancel(cache);
    task_close(&cache->task);
    kept_orbits_close(cache->kept);
    cache->kept = NULL;
    if (cache->serial > 0)
        reference_destroy(&cache->newest);
    cache->serial = 0;
}
