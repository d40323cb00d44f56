#include "deep/relay.h"

#include "base/system.h"

#include <math.h>
#include <stdlib.h>

enum {
    BLOCK_POINTS = 32 * SINK_POINTS, /* enough to pay for waking a thread */
    LONG_ORBIT = 4 * BLOCK_POINTS,
};

void relay_begin(Relay *relay, TraceSink *sink, void *context, int threads, Error *error)
{
    *relay = (Relay){.sink = sink,
                     .context = context,
                     .error = error,
                     .reply = SINK_WANTS_MORE,
                     .may_start_thread = threads != 1 && system_processors() > 1,
                     .points = relay->first_block,
                     .capacity = SINK_POINTS};
}

static void deliver(void *context, int item, const atomic_bool *cancelled)
{
    (void)item;
    (void)cancelled;
    Relay *relay = context;
    SinkReply reply = SINK_WANTS_MORE;
    for (int first = 0; first < relay->sent_count && reply == SINK_WANTS_MORE; first += SINK_POINTS)
        reply = relay->sink(relay->context, relay->sent + first,
                            int_min(relay->sent_count - first, SINK_POINTS), relay->error);
    relay->reply = reply;
}

/* If that fails, the sink only stays on this thread. */
static void start_thread(Relay *relay)
{
    Error ignored;
    relay->may_start_thread = false;
    relay->blocks = malloc(sizeof *relay->blocks * 2 * BLOCK_POINTS);
    relay->thread = relay->blocks ? pool_open(1, &ignored) : NULL;
}

SinkReply relay_wait(Relay *relay)
{
    if (relay->thread)
        pool_wait(relay->thread, INFINITY);
    return relay->reply;
}

SinkReply relay_send(Relay *relay, int count, bool steps_are_quick)
{
    SinkReply reply = relay_wait(relay);
    if (reply != SINK_WANTS_MORE)
        return reply;
    relay->sent = relay->points;
    relay->sent_count = count;
    relay->delivered += count;
    if (relay->points == relay->first_block) {
        deliver(relay, 0, NULL);
        reply = relay->reply;
    } else {
        pool_start(relay->thread, deliver, relay, 1);
    }
    if (steps_are_quick && relay->may_start_thread && relay->delivered >= LONG_ORBIT)
        start_thread(relay);
    bool threaded = steps_are_quick && relay->thread;
    relay->points = !threaded                        ? relay->first_block
                    : relay->points == relay->blocks ? relay->blocks + BLOCK_POINTS
                                                     : relay->blocks;
    relay->capacity = threaded ? BLOCK_POINTS : SINK_POINTS;
    return reply;
}

void relay_end(Relay *relay)
{
    pool_close(relay->thread);
    free(relay->blocks);
}
