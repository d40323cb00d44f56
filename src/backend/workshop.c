#include "backend/workshop.h"

#include "backend/source.h"
#include "base/system.h"

#include <string.h>

static uint64_t key_of(const Launch *launch)
{
    if (launch->own_source)
        return source_hash(HASH_START, launch->own_source, strlen(launch->own_source));
    if (launch->family != FAMILY_TYPED)
        return 0;
    const Program *program = launch_program(launch);
    return source_hash(HASH_START, program,
                       offsetof(Program, operations) + (size_t)program->length * sizeof(Operation));
}

static struct Shelf *shelf_for(Workshop *workshop, const Launch *launch)
{
    return &workshop->shelves[launch_build(launch)][launch->kernel];
}

static void clear_shelf(Workshop *workshop, struct Shelf *shelf)
{
    if (shelf->compiled.module)
        workshop->drop(workshop->device, shelf->compiled);
    *shelf = (struct Shelf){0};
}

static bool compile(void *context, Progress *progress, Error *error)
{
    (void)progress;
    Workshop *workshop = context;
    return workshop->compile(workshop->device, &workshop->launch, workshop->source.chars,
                             &workshop->coming.compiled, error);
}

static bool start(Workshop *workshop, const Launch *launch, uint64_t key, Error *error)
{
    clear_shelf(workshop, &workshop->coming);
    workshop->coming.key = key;
    workshop->launch = *launch;
    text_free(&workshop->source);
    workshop->write(workshop->device, launch, &workshop->source);
    return task_start(&workshop->task, compile, workshop, error);
}

static void shelve(Workshop *workshop)
{
    struct Shelf *shelf = shelf_for(workshop, &workshop->launch);
    clear_shelf(workshop, shelf);
    *shelf = workshop->coming;
    workshop->coming = (struct Shelf){0};
    workshop->device->compile_seconds = task_seconds(&workshop->task);
}

Work workshop_obtain(Workshop *workshop, const Launch *launch, double seconds, Compiled *compiled,
                     Error *error)
{
    double deadline = clock_now() + seconds;
    const struct Shelf *shelf = shelf_for(workshop, launch);
    uint64_t key = key_of(launch);
    while (!shelf->compiled.function || shelf->key != key) {
        if (!workshop->task.running && !start(workshop, launch, key, error))
            return WORK_FAILED;
        bool wanted =
            shelf_for(workshop, &workshop->launch) == shelf && workshop->coming.key == key;
        Work work = task_wait(&workshop->task, deadline - clock_now(), error);
        if (work == WORK_DONE)
            shelve(workshop);
        else if (work == WORK_BUSY || wanted)
            return work;
    }
    *compiled = shelf->compiled;
    return WORK_DONE;
}

void workshop_close(Workshop *workshop)
{
    task_close(&workshop->task);
    clear_shelf(workshop, &workshop->coming);
    for (int build = 0; build < BUILD_COUNT; build++) {
        for (int kernel = 0; kernel <= KERNEL_TALLY; kernel++)
            clear_shelf(workshop, &workshop->shelves[build][kernel]);
    }
    text_free(&workshop->source);
}
