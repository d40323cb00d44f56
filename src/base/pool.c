#include "base/pool.h"

#include "base/system.h"

#include <math.h>
#include <mpfr.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    STACK_BYTES = 4 << 20, /* the SIMD kernels keep their pixels on the stack */
};

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t job_started, job_ended;
    PoolWork *work;
    void *context;
    int items;
    atomic_int next_item;
    atomic_bool cancelled;
    int vacancies; /* threads that may still join the job */
    int working;
    bool closing;
    double end_time;
    int thread_count;
    pthread_t threads[];
};

static void *serve(void *argument)
{
    Pool *pool = argument;
    system_use_all_processors();
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->vacancies == 0) {
            pthread_cond_wait(&pool->job_started, &pool->lock);
            continue;
        }
        pool->vacancies--;
        pool->working++;
        pthread_mutex_unlock(&pool->lock);
        for (int item; !pool->cancelled && (item = pool->next_item++) < pool->items;)
            pool->work(pool->context, item, &pool->cancelled);
        pthread_mutex_lock(&pool->lock);
        pool->vacancies = 0;
        if (--pool->working == 0) {
            pool->end_time = clock_now();
            pthread_cond_broadcast(&pool->job_ended);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* it would outlive this thread */
    return NULL;
}

Pool *pool_open(int threads, Error *error)
{
    Pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    if (!pool) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->job_started, NULL);
    pthread_cond_init(&pool->job_ended, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = 0;
    while (pool->thread_count < threads && !failure) {
        failure = pthread_create(&pool->threads[pool->thread_count], &attributes, serve, pool);
        pool->thread_count += !failure;
    }
    pthread_attr_destroy(&attributes);
    if (failure) {
        error_set(error, ERROR_WORK, "cannot start %d threads (%s); ask for fewer with --threads",
                  threads, strerror(failure));
        pool_close(pool);
        return NULL;
    }
    return pool;
}

void pool_close(Pool *pool)
{
    if (!pool)
        return;
    pool_cancel(pool);
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->job_started);
    pthread_mutex_unlock(&pool->lock);
    for (int thread = 0; thread < pool->thread_count; thread++)
        pthread_join(pool->threads[thread], NULL);
    pthread_cond_destroy(&pool->job_started);
    pthread_cond_destroy(&pool->job_ended);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_start(Pool *pool, PoolWork *work, void *context, int items)
{
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->items = items;
    pool->next_item = 0;
    pool->cancelled = false;
    pool->vacancies = pool->thread_count;
    pthread_cond_broadcast(&pool->job_started);
    pthread_mutex_unlock(&pool->lock);
}

bool pool_wait(Pool *pool, double seconds)
{
    const double century = 3e9;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    double end = (double)deadline.tv_nsec * 1e-9 + fmin(fmax(seconds, 0), century);
    deadline.tv_sec += (time_t)end;
    deadline.tv_nsec = (long)((end - floor(end)) * 1e9);

    pthread_mutex_lock(&pool->lock);
    bool in_time = seconds > 0;
    while (in_time && pool->working + pool->vacancies > 0)
        in_time = pthread_cond_timedwait(&pool->job_ended, &pool->lock, &deadline) == 0;
    bool ended = pool->working + pool->vacancies == 0;
    pthread_mutex_unlock(&pool->lock);
    return ended;
}

void pool_cancel(Pool *pool)
{
    pool->cancelled = true;
    pool_wait(pool, INFINITY);
}

double pool_end_time(const Pool *pool)
{
    return pool->end_time;
}
