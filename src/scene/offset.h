/* Vectors and linear maps in two dimensions. */
#ifndef SCENE_OFFSET_H
#define SCENE_OFFSET_H

#include <math.h>

typedef struct {
    double x, y;
} Offset;

/* A 2x2 matrix, by its columns: where a step to the right goes, and where a step up does. */
typedef struct {
    Offset right, up;
} Matrix;

static inline Offset offset_of_pixel(double x, double y, int width, int height)
{
    return (Offset){(x - width / 2.0) / height, (height / 2.0 - y) / height};
}

static inline Offset matrix_apply(Matrix m, Offset v)
{
    return (Offset){m.right.x * v.x + m.up.x * v.y, m.right.y * v.x + m.up.y * v.y};
}

/* First b, then a. */
static inline Matrix matrix_multiply(Matrix a, Matrix b)
{
    return (Matrix){matrix_apply(a, b.right), matrix_apply(a, b.up)};
}

static inline Matrix matrix_scale(Matrix m, double factor)
{
    return (Matrix){{m.right.x * factor, m.right.y * factor}, {m.up.x * factor, m.up.y * factor}};
}

static inline Matrix matrix_transpose(Matrix m)
{
    return (Matrix){{m.right.x, m.up.x}, {m.right.y, m.up.y}};
}

/* The inverse, times the determinant. */
static inline Matrix matrix_adjugate(Matrix m)
{
    return (Matrix){{m.up.y, -m.right.y}, {-m.up.x, m.right.x}};
}

/* The largest singular value: the most by which it lengthens a vector. */
static inline double matrix_norm(Matrix m)
{
    return (hypot(m.right.x + m.up.y, m.right.y - m.up.x) +
            hypot(m.right.x - m.up.y, m.right.y + m.up.x)) /
           2;
}

#endif
