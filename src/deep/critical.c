#include "deep/critical.h"

#include "base/util.h"

#include <math.h>

enum {
    MAX_SEARCH_ROUNDS = 200,
};

static double derivative_norm(const Map *map, Complex z, Complex c)
{
    MapState next =
        map_step(map, (MapState){z, .derivatives = {{1, 0}, {0, 1}}}, (Dual){.value = c});
    double norm = complex_norm(next.derivatives[0]) + complex_norm(next.derivatives[1]);
    return isnan(norm) ? INFINITY : norm;
}

static bool is_among(const Complex *points, int count, Complex z, double distance)
{
    for (int index = 0; index < count; index++) {
        if (squared_distance(points[index], z) < distance * distance)
            return true;
    }
    return false;
}

/* A compass search, since Newton's method needs a holomorphic formula and is slow at a multiple
 * root. Returns false if it comes to one of the `count` points before `points[count]`. */
static bool descend(const Map *map, Complex c, Complex *points, int count)
{
    static const Complex directions[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const double same_point = 0x1p-6;
    Complex *z = &points[count];
    double min = derivative_norm(map, *z, c);
    double step = 0.25;
    for (int round = 0; round < MAX_SEARCH_ROUNDS && step > 0x1p-44; round++) {
        if (is_among(points, count, *z, same_point))
            return false;
        bool moved = false;
        for (int direction = 0; !moved && direction < LENGTH(directions); direction++) {
            Complex tried = complex_scale_add(directions[direction], step, *z);
            double norm = derivative_norm(map, tried, c);
            moved = norm < min;
            *z = moved ? tried : *z;
            min = fmin(min, norm);
        }
        step /= moved ? 1 : 2;
    }
    return isfinite(min);
}

int critical_points_find(const Map *map, Complex c, Complex near, Complex *points)
{
    const Complex starts[MAX_CRITICAL_POINTS] = {
        {0, 0},       near,         {0.5, 0.125}, {-0.375, 0.5},  {-0.25, -0.625}, {1.25, 0.25},
        {0.375, 1.5}, {-1.5, 0.75}, {-1.25, -1},  {0.625, -1.25}, {3, -0.5},       {-3, 0.25},
    };
    points[0] = starts[0];
    if (!map->program || map->program->traits.centred)
        return 1;
    int count = 0;
    for (int start = 0; start < LENGTH(starts); start++) {
        points[count] = starts[start];
        count += descend(map, c, points, count);
    }
    return count;
}
