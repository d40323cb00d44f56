#include "deep/sink_buffer.h"

#include "base/system.h"

#include <math.h>
#include <stdlib.h>

enum {
    BLOCK_POINTS = 32 * SINK_POINTS, /* enough to pay for waking a thread */
    LONG_ORBIT = 4 * BLOCK_POINTS,
};

void sink_buffer_begin(SinkBuffer *buffer, TraceSink *sink, void *context, int threads,
                       Error *error)
{
    *buffer = (SinkBuffer){.sink = sink,
                           .context = context,
                           .error = error,
                           .reply = SINK_WANTS_MORE,
                           .may_start_thread = threads != 1 && system_processors() > 1,
                           .points = buffer->first_block,
                           .capacity = SINK_POINTS};
}

static void deliver(void *context, int item, const atomic_bool *cancelled)
{
    (void)item;
    (void)cancelled;
    SinkBuffer *buffer = context;
    SinkReply reply = SINK_WANTS_MORE;
    for (int first = 0; first < buffer->sent_count && reply == SINK_WANTS_MORE;
         first += SINK_POINTS)
        reply = buffer->sink(buffer->context, buffer->sent + first,
                             int_min(buffer->sent_count - first, SINK_POINTS), buffer->error);
    buffer->reply = reply;
}

/* If that fails, the sink only stays on this thread. */
static void start_thread(SinkBuffer *buffer)
{
    Error ignored;
    buffer->may_start_thread = false;
    buffer->blocks = malloc(sizeof *buffer->blocks * 2 * BLOCK_POINTS);
    buffer->thread = buffer->blocks ? pool_open(1, &ignored) : NULL;
}

SinkReply sink_buffer_wait(SinkBuffer *buffer)
{
    if (buffer->thread)
        pool_wait(buffer->thread, INFINITY);
    return buffer->reply;
}

SinkReply sink_buffer_send(SinkBuffer *buffer, int count, bool steps_are_quick)
{
    SinkReply reply = sink_buffer_wait(buffer);
    if (reply != SINK_WANTS_MORE)
        return reply;
    buffer->sent = buffer->points;
    buffer->sent_count = count;
    buffer->delivered += count;
    if (buffer->points == buffer->first_block) {
        deliver(buffer, 0, NULL);
        reply = buffer->reply;
    } else {
        pool_start(buffer->thread, deliver, buffer, 1);
    }
    if (steps_are_quick && buffer->may_start_thread && buffer->delivered >= LONG_ORBIT)
        start_thread(buffer);
    bool threaded = steps_are_quick && buffer->thread;
    buffer->points = !threaded                          ? buffer->first_block
                     : buffer->points == buffer->blocks ? buffer->blocks + BLOCK_POINTS
                                                        : buffer->blocks;
    buffer->capacity = threaded ? BLOCK_POINTS : SINK_POINTS;
    return reply;
}

void sink_buffer_end(SinkBuffer *buffer)
{
    pool_close(buffer->thread);
    free(buffer->blocks);
}
