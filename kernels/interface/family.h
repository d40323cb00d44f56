/* The kernels are built once for each family, so that z^2 + c pays nothing for the others. */
#ifndef KERNELS_INTERFACE_FAMILY_H
#define KERNELS_INTERFACE_FAMILY_H

#define FAMILY_QUADRATIC 0
#define FAMILY_FORMULA 1 /* any other formula: see formula.h */
#define FAMILY_USER 2    /* the user's own CUDA function, which is neither perturbed nor resumed */

/* dz/dpixel is one complex number for z^2 + c. A formula that may not be holomorphic needs two:
 * for a step to the right, and for one upwards. */
#define DERIVATIVE_COUNT(with_derivatives, family) \
    ((with_derivatives) * (1 + ((family) != FAMILY_QUADRATIC)))

#endif
