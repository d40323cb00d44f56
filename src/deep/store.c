#include "deep/store.h"

static bool compute(void *reference, Progress *progress, Error *error)
{
    return reference_compute(reference, progress, error);
}

static bool suits(const Reference *reference, const ReferenceSpec *spec, bool exact)
{
    return exact ? reference_spec_equal(&reference->spec, spec) : reference_serves(reference, spec);
}

static Work collect(ReferenceStore *store, double seconds, Error *error)
{
    Work work = task_wait(&store->task, seconds, error);
    if (work == WORK_FAILED)
        reference_clear(&store->coming);
    if (work == WORK_DONE) {
        if (store->serial > 0)
            reference_clear(&store->newest);
        store->newest = store->coming;
        store->serial++;
    }
    return work;
}

Work store_obtain(ReferenceStore *store, const ReferenceSpec *spec, bool exact, double seconds,
                  Error *error)
{
    if (store->serial > 0 && suits(&store->newest, spec, exact))
        return WORK_DONE;
    /* Only its spec may be read while the task works on it. */
    if (store->task.running &&
        !suits(&(Reference){.spec = store->coming.spec, .unfinished = true}, spec, exact))
        store_cancel(store);
    if (!store->task.running) {
        reference_init(&store->coming, spec);
        if (!task_start(&store->task, compute, &store->coming, error)) {
            reference_clear(&store->coming);
            return WORK_FAILED;
        }
    }
    return collect(store, seconds, error);
}

void store_cancel(ReferenceStore *store)
{
    if (store->task.running) {
        task_cancel(&store->task);
        reference_clear(&store->coming);
    }
}

void store_close(ReferenceStore *store)
{
    store_cancel(store);
    task_close(&store->task);
    if (store->serial > 0)
        reference_clear(&store->newest);
    store->serial = 0;
}
