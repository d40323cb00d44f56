/* The critical points that a formula's reference orbits pass. A pixel that comes nearer to one than
 * to its reference rebases onto that point's own orbit. They are found as the orbits go by, since a
 * formula such as sin z has no end of them. */
#ifndef DEEP_CRITICAL_SET_H
#define DEEP_CRITICAL_SET_H

#include "deep/long_orbit.h"

enum {
    MAX_CRITICAL_SET = 128,
    NO_CRITICAL_POINT = -1,
};

typedef struct {
    LongState state; /* only z is set */
    Complex plain;
    int phase;
    uint64_t flips; /* of the branches that depend on c alone */
    double degree;
    /* log2 of the least spread with which pixels may come to rebase here; infinite if none do. */
    double spread;
    int start; /* the first stored point of its orbit; negative until that is traced */
} CriticalPoint;

typedef struct {
    LongOrbit orbit; /* for Newton's method */
    CriticalPoint points[MAX_CRITICAL_SET];
    int count, failures;
} CriticalSet;

/* If the formula is centred, it has 0 for each phase, in that order, and never any other. */
void critical_set_init(CriticalSet *set, const Dynamics *dynamics);
void critical_set_destroy(CriticalSet *set);

/* The index of the one beside a state, whose derivative puts it about 2^distance away. A new one is
 * found to this many bits, and is sought harder if pixels may have `reached` it. */
int critical_set_find(CriticalSet *set, const LongState *state, int phase, uint64_t flips,
                      double distance, bool reached, long bits);

/* The one of the highest degree, if that is at least `min_degree`. `state` gives c. */
int critical_set_find_flattest(CriticalSet *set, const LongState *state, double min_degree,
                               long bits);

#endif
