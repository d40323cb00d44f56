/* Derives a formula's perturbed step: how far a pixel's next state is from the reference's, given
 * how far its present state and c are. docs/deep-zoom.md has the rules. */
#ifndef FORMULA_PERTURB_H
#define FORMULA_PERTURB_H

#include "formula/extract.h"
#include "formula/graph.h"

/* A curve across which the formula is not smooth: where `test` is 0 for the reference. */
typedef struct {
    int test;
    int branch; /* of the OP_SIDE, if the formula jumps there; else -1 */
} Crease;

/* These are values of the graph's builder. */
typedef struct {
    int reference[STATE_NUMBERS]; /* the next state, from the long inputs */
    int delta[STATE_NUMBERS];
    int crossed;     /* see OUTPUT_CROSSED */
    Crease *creases; /* the caller frees them */
    int crease_count;
} PerturbedLine;

PerturbedLine perturb_line(Graph *graph, Line line);

#endif
