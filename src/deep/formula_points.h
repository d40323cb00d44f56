/* Stores the points of a formula's reference orbits as they are traced, with their BLAs, and at the
 * end lays them out for the kernels. */
#ifndef DEEP_FORMULA_POINTS_H
#define DEEP_FORMULA_POINTS_H

#include "deep/bla.h"
#include "deep/critical_set.h"

enum {
    MAX_FORMULA_RUN = 32, /* steps from one cut to the next */
};

/* To begin, set the first two members and zero the rest. */
typedef struct {
    Reference *reference;
    const Program *program;
    Array rows; /* of RealExp: all the numbers of each point */
    BlaBuilder bla;
    int cut; /* the stored point that the first of the waiting steps starts from */
    int waiting;
    Segment steps[MAX_FORMULA_RUN + 1];
    double sizes[MAX_FORMULA_RUN + 1];
    int max_plain_exponent; /* of a Z whose step plain floats can take; set as they are laid out */
} FormulaPoints;

typedef struct {
    const RealExp *numbers; /* the kernel's; what is missing is 0 */
    int count;
    int phase;
    int critical;             /* the nearest critical point, or NO_CRITICAL_POINT */
    ComplexExp from_critical; /* Z less that */
    bool at_bailout;
    RealExp excess; /* if so: |Z|^2 - R^2 */
} FormulaPoint;

static inline int formula_points_count(const FormulaPoints *points)
{
    return points->reference->links.count;
}

/* Adds one with no step from it: an orbit's last, or one at which pixels are iterated directly. */
bool formula_points_end(FormulaPoints *points, const FormulaPoint *point, Error *error);

bool formula_points_add(FormulaPoints *points, const FormulaPoint *point, const Segment *step,
                        Error *error);

/* No BLA may take the step that was added last. */
void formula_points_block_last(FormulaPoints *points);

void formula_points_link_sibling(FormulaPoints *points, int point, int sibling);

/* After the last orbit. */
bool formula_points_lay_out(FormulaPoints *points, const CriticalSet *set, const RealExp *uniforms,
                            Error *error);

#endif
