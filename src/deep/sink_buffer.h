/* Passes a traced orbit's points to its sink. Once the orbit has proved long and its steps quick,
 * the sink works on a second thread, on one block of points while the next is traced. */
#ifndef DEEP_SINK_BUFFER_H
#define DEEP_SINK_BUFFER_H

#include "base/pool.h"
#include "deep/trace_spec.h"

enum {
    SINK_POINTS = 256, /* in each call but the last, whichever thread makes it */
};

typedef struct {
    TraceSink *sink;
    void *context;
    Error *error;
    SinkReply reply;
    bool may_start_thread;
    Pool *thread;
    TracedPoint *blocks; /* two, for the thread */
    const TracedPoint *sent;
    int sent_count;
    i64 delivered; /* or on their way */

    /* The block to be filled next. */
    TracedPoint *points;
    int capacity;
    TracedPoint first_block[SINK_POINTS];
} SinkBuffer;

void sink_buffer_begin(SinkBuffer *buffer, TraceSink *sink, void *context, int threads,
                       Error *error);

/* Sends the block's first `count` points. The reply may be to the block before. */
SinkReply sink_buffer_send(SinkBuffer *buffer, int count, bool steps_are_quick);

/* Waits for the sink, and returns its last reply. */
SinkReply sink_buffer_wait(SinkBuffer *buffer);

/* The sink must have been waited for. */
void sink_buffer_end(SinkBuffer *buffer);

#endif
