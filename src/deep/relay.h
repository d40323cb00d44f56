/* Passes a traced orbit's points to its sink. Once the orbit has proved long and its steps quick,
 * the sink works on a second thread, on one block of points while the next is traced. */
#ifndef DEEP_RELAY_H
#define DEEP_RELAY_H

#include "base/pool.h"
#include "deep/trace.h"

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
} Relay;

void relay_begin(Relay *relay, TraceSink *sink, void *context, int threads, Error *error);

/* Sends the block's first `count` points. The reply may be to the block before. */
SinkReply relay_send(Relay *relay, int count, bool steps_are_quick);

/* Waits for the sink, and returns its last reply. */
SinkReply relay_wait(Relay *relay);

/* The sink must have been waited for. */
void relay_end(Relay *relay);

#endif
