#include "deep/conversion.h"

#include "base/memory.h"
#include "base/system.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    WHOLE_BITS = 64,     /* room for the part before the point */
    LONG_BITS = 1 << 18, /* take some milliseconds */
};

static const double POLL_SECONDS = 0.0005;

static void convert_part(mpz_t to, const Decimal *from, long bits)
{
    mpfr_t value;
    mpfr_init2(value, bits + WHOLE_BITS);
    decimal_to_mpfr(value, from);
    mpfr_mul_2si(value, value, bits, MPFR_RNDN);
    mpfr_get_z(to, value, MPFR_RNDN);
    mpfr_clear(value);
}

/* MPFR cannot be interrupted. So a long conversion has a thread, which can be left to end alone. */
typedef struct {
    Point from;
    FixedPoint to;
    atomic_int users;
} Job;

static void leave(Job *job)
{
    if (--job->users > 0)
        return;
    point_destroy(&job->from);
    mpz_clears(job->to.re, job->to.im, NULL);
    free(job);
}

static void *work(void *argument)
{
    Job *job = argument;
    convert_part(job->to.re, &job->from.re, job->to.bits);
    if (job->users > 1)
        convert_part(job->to.im, &job->from.im, job->to.bits);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    leave(job);
    return NULL;
}

static bool convert_on_thread(FixedPoint *to, const Point *from, const Progress *progress)
{
    Job *job = xmalloc(sizeof *job);
    point_init(&job->from);
    point_copy(&job->from, from);
    mpz_inits(job->to.re, job->to.im, NULL);
    job->to.bits = to->bits;
    atomic_init(&job->users, 2);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, work, job) == 0;
    if (started)
        pthread_detach(thread);
    else
        job->users--;
    while (job->users > 1 && !progress_cancelled(progress))
        clock_sleep(POLL_SECONDS);
    mpz_set_ui(to->re, 0);
    mpz_set_ui(to->im, 0);
    if (job->users == 1) {
        mpz_swap(to->re, job->to.re);
        mpz_swap(to->im, job->to.im);
    }
    leave(job);
    return started;
}

void fixed_from_point(FixedPoint *to, const Point *from, long bits, const Progress *progress)
{
    to->bits = bits;
    if (bits >= LONG_BITS && progress && convert_on_thread(to, from, progress))
        return;
    convert_part(to->re, &from->re, bits);
    convert_part(to->im, &from->im, bits);
}
