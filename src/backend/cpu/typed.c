/* Runs a typed formula's program on a batch of pixels. ROUTINES names this build.
 *
 * Each operation is one loop over the batch, which the compiler turns into SIMD; so the cost of
 * interpreting it is shared by many pixels. A finished pixel gives its lane to the next. */
#include "backend/cpu/routines.h"
#include "kernels/operate.h"
#include "kernels/pixel.h"

#include <string.h>

enum {
    CHUNK = 64 / sizeof(scalar), /* lanes in the widest vector */
    BATCH = 8 * CHUNK,
    NUMBERS = 2 + 2 * SLOPES, /* of z and of c */
};

typedef struct ALIGNED(64) {
    scalar values[MOST_VALUES][BATCH];
    scalar outputs[NUMBERS][BATCH];
    scalar saved[2][BATCH]; /* the z that a cycle would come back to */
    scalar nearest[BATCH];
    int n[BATCH];
    int finished[BATCH];
    int indices[BATCH];
    int count; /* of lanes in use */
} Batch;

KERNEL_FN void operate_all(int kind, int count, scalar *restrict to, const scalar *a,
                           const scalar *b, const scalar *c)
{
    for (int first = 0; first < count; first += CHUNK) {
        for (int lane = first; lane < first + CHUNK; lane++)
            to[lane] = operate(kind, a[lane], b[lane], c[lane]);
    }
}

static void run_program(Batch *batch, const Program *program)
{
    for (int place = 0; place < program->length; place++) {
        const Operation *operation = &program->operations[place];
        scalar *to = batch->values[PROGRAM_INPUTS + place];
        const scalar *a = batch->values[operation->operands[0]];
        const scalar *b = batch->values[operation->operands[1]];
        const scalar *c = batch->values[operation->operands[2]];
        /* Unrolled, this is a loop for each kind. */
        UNROLL
        for (int kind = OP_CONSTANT + 1; kind < OP_COUNT; kind++) {
            if (kind == operation->kind)
                operate_all(kind, batch->count, to, a, b, c);
        }
    }
    /* By way of a copy, since an output may be another input. */
    for (int number = 0; number < NUMBERS; number++)
        memcpy(batch->outputs[number], batch->values[program->outputs[number]],
               sizeof *batch->outputs);
    memcpy(batch->values[INPUT_Z], batch->outputs, sizeof batch->outputs);
}

/* Counts the step, and marks the lanes that are finished. Returns whether any is. */
static bool test_lanes(Batch *batch, const SliceParams *slice)
{
    int until = slice->steps_done + slice->steps;
    int count = batch->count;
    int any = 0;
    for (int first = 0; first < count; first += CHUNK) {
        for (int lane = first; lane < first + CHUNK; lane++) {
            Complex z = {batch->values[INPUT_Z][lane], batch->values[INPUT_Z + 1][lane]};
            Complex saved = {batch->saved[0][lane], batch->saved[1][lane]};
            scalar norm = complex_norm(z);
            int n = batch->n[lane] += lane < count;
            int cycles = (z.re == saved.re) & (z.im == saved.im);
            int renews = (n & (n - 1)) == 0;
            batch->saved[0][lane] = renews ? z.re : saved.re;
            batch->saved[1][lane] = renews ? z.im : saved.im;
            if (DETAILED)
                batch->nearest[lane] = real_min(norm, batch->nearest[lane]);
            int finished = 2 * cycles | norm_escapes(norm, slice) | (n == until);
            any |= batch->finished[lane] = lane < count ? finished : 0;
        }
    }
    return any;
}

static void put_lane(Batch *batch, int lane, const DirectPixel *pixel)
{
    for (int number = 0; number < NUMBERS; number++) {
        batch->values[INPUT_Z + number][lane] = ((const scalar *)&pixel->orbit)[number];
        batch->values[INPUT_C + number][lane] = ((const scalar *)&pixel->parameter)[number];
    }
    batch->saved[0][lane] = pixel->orbit.z.re;
    batch->saved[1][lane] = pixel->orbit.z.im;
#if DETAILED
    batch->nearest[lane] = pixel->orbit.nearest;
#endif
    batch->n[lane] = pixel->n;
    batch->indices[lane] = pixel->index;
}

static DirectPixel take_lane(const Batch *batch, int lane)
{
    DirectPixel pixel = {
        .index = batch->indices[lane], .n = batch->n[lane], .cycles = batch->finished[lane] & 2};
    for (int number = 0; number < NUMBERS; number++) {
        ((scalar *)&pixel.orbit)[number] = batch->values[INPUT_Z + number][lane];
        ((scalar *)&pixel.parameter)[number] = batch->values[INPUT_C + number][lane];
    }
#if DETAILED
    pixel.orbit.nearest = batch->nearest[lane];
#endif
    return pixel;
}

/* From the last lane down, so that the one which fills a hole is not finished. */
static void store_finished(Batch *batch, const SliceParams *slice, const SliceBuffers *buffers)
{
    for (int lane = batch->count - 1; lane >= 0; lane--) {
        if (!batch->finished[lane])
            continue;
        DirectPixel pixel = take_lane(batch, lane);
        direct_store(&pixel, slice, buffers);
        pixel = take_lane(batch, --batch->count);
        put_lane(batch, lane, &pixel);
    }
}

static void begin_batch(Batch *batch, const Program *program)
{
    memset(batch->values, 0, PROGRAM_INPUTS * sizeof *batch->values);
    memset(batch->outputs, 0, sizeof *batch - offsetof(Batch, outputs));
    for (int place = 0; place < program->length; place++) {
        for (int lane = 0; lane < BATCH; lane++)
            batch->values[PROGRAM_INPUTS + place][lane] =
                (scalar)program->operations[place].constant;
    }
}

static void typed(const Launch *launch, int first, int end, const atomic_bool *cancelled)
{
    const SliceParams slice = launch->params.slice;
    const SliceBuffers buffers = launch->buffers.slice;
    Batch batch;
    begin_batch(&batch, launch_program(launch));
    while ((first < end || batch.count > 0) && !*cancelled) {
        for (; first < end && batch.count < BATCH; first++) {
            int index = pixel_at(launch, first);
            DirectPixel pixel =
                direct_begin(&slice, &buffers, index % slice.columns, index / slice.columns);
            if (direct_escaped(&pixel, &slice))
                direct_store(&pixel, &slice, &buffers);
            else
                put_lane(&batch, batch.count++, &pixel);
        }
        run_program(&batch, launch_program(launch));
        if (test_lanes(&batch, &slice))
            store_finished(&batch, &slice, &buffers);
    }
}

const Routines ROUTINES = {{[KERNEL_TUNED] = typed}};
