/* An engine takes steps of z^2 + c in long arithmetic, a batch at a time. Engines need not round
 * alike: the tracer asks for so many guard bits that the points it keeps are the same. The whole
 * state passes in and out with each batch, so any engine can go on where another has stopped. */
#ifndef DEEP_ENGINE_H
#define DEEP_ENGINE_H

#include "base/error.h"
#include "base/progress.h"

#include <gmp.h>
#include <stdint.h>

enum {
    LEADING_BITS = 116,
    RANGE_EXPONENT = 2,
    ENGINE_RANGE = 1 << RANGE_EXPONENT,
    MIDDLING_DIGITS = 5,
};

/* (re + i im) / 2^bits */
typedef struct {
    mpz_t re, im;
    long bits;
} FixedPoint;

/* high 2^64 + low, which must be less than 2^126 in size. */
typedef struct {
    uint64_t low;
    int64_t high;
} Int128;

/* (re + i im) 2^exponent, to a few units. Either the larger part has at least LEADING_BITS bits,
 * or the exponent is at most minus the batch's `bits`. */
typedef struct {
    Int128 re, im;
    int exponent;
} LeadingPoint;

/* See middling.h. The first digits are the highest, and their unit is 2^exponent. */
typedef struct {
    int64_t re[MIDDLING_DIGITS], im[MIDDLING_DIGITS];
    int exponent;
} MiddlingPoint;

typedef struct {
    /* The start, which the engine replaces by its last point, with any number of bits. The parts
     * of z and c are less than ENGINE_RANGE in size. If a later point's are not, that point must
     * still be right, but those after it and the new z are ignored. */
    FixedPoint *z;
    const FixedPoint *c; /* has at least 2048 bits more than `bits` */
    bool continues;      /* z and c are as this engine left them */

    /* Each step must be right to 2^(8 - bits). An engine that worked with more may raise this. */
    long bits;
    /* Once the product of the batch's |2z| is under 2^-spare_bits, the steps that follow probably
     * need more bits, and will be taken again. An engine may save that work by stopping. */
    long spare_bits;
    double cpu_seconds; /* about what a step takes without this engine */

    LeadingPoint *points; /* after each step */
    int count;            /* the most steps; the engine sets it to those it took, at least one */
    /* NULL unless the orbit is to be kept for reuse. That needs the points with MIDDLING_BITS bits.
     */
    MiddlingPoint *middling_points;
    bool gave_middling_points;
} OrbitBatch;

typedef enum {
    ENGINE_DONE,
    ENGINE_DECLINED, /* it would be no faster; it is asked again for the next batch */
    ENGINE_FAILED,   /* it is not asked again for this orbit */
} EngineReply;

/* A batch should take a few milliseconds at most. Unless it is done, z must be left as it was.
 * An engine that finds the work cancelled declines. */
typedef EngineReply EngineRun(void *context, OrbitBatch *batch, const Progress *progress,
                              Error *error);

typedef struct {
    EngineRun *run;
    void *context;
} OrbitEngine;

#endif
