#include "render/sample_grid.h"

#include "base/util.h"
#include "formula/infinity.h"
#include "kernels/math/functions.h"
#include "render/style.h"

#include <math.h>

/* The offset of an antialiasing (supersampling) sample within its pixel. Roberts's sequence, from
 * the plastic number: any first few of its points are well spread. */
static Offset jitter_of(int sample)
{
    double x = 0.5 + sample * 0.7548776662466927;
    double y = 0.5 + sample * 0.5698402909980532;
    return (Offset){x - floor(x) - 0.5, y - floor(y) - 0.5};
}

static SampleGrid grid_of_map(const Scene *scene, const MapRegion *map)
{
    SampleGrid grid = {map->lookup.columns, map->lookup.rows, scene->height,
                       .units_down = scene->height};
    if (map->use == MAP_CORE) {
        grid.columns = grid.rows = map->lookup.core_side;
        grid.stride_u = grid.stride_v = 2 * map->radius / (float)grid.columns;
        grid.first_u = grid.first_v = grid.stride_u / 2 - map->radius;
        return grid;
    }
    grid.polar_radius = map->radius;
    grid.stride_u = 1 / (float)grid.columns;
    grid.stride_v = 1 / (float)grid.rows;
    grid.first_u = grid.stride_u / 2;
    grid.first_v = grid.stride_v / 2;
    return grid;
}

SampleGrid sample_grid_of_region(const Scene *scene, Region region, int sample)
{
    if (region.map.use == MAP_STRIP || region.map.use == MAP_CORE)
        return grid_of_map(scene, &region.map);
    return (SampleGrid){
        .columns = divide_up(scene->width, region.column_stride),
        .rows = divide_up(region.rows, region.row_stride),
        .units_across = scene->height,
        .units_down = scene->height,
        .first_u = (float)(region.column_stride - scene->width) / 2,
        .first_v = (float)(2 * region.first_row + region.row_stride - scene->height) / 2,
        .stride_u = (float)region.column_stride,
        .stride_v = (float)region.row_stride,
        .jitter = jitter_of(sample),
    };
}

MapLookup sample_grid_lookup(const Scene *scene, Region region, int sample)
{
    SampleGrid grid = sample_grid_of_region(scene, region, sample);
    MapLookup lookup = region.map.lookup;
    lookup.frame_columns = grid.columns;
    lookup.first_row = region.first_row;
    lookup.first_x = (float)((1.0 - scene->width) / 2 + grid.jitter.x);
    lookup.first_y =
        (float)(region.first_row + (1.0 - scene->height) / 2 + round(grid.jitter.y * 256) / 256);
    lookup.moment = (float)sample / (float)scene->samples;
    return lookup;
}

SampleGrid sample_grid_across_view(const Scene *scene, int side)
{
    return (SampleGrid){
        .columns = side,
        .rows = side,
        .units_across = (side - 1) * ((double)scene->height / scene->width),
        .units_down = side - 1,
        .first_u = (float)(1 - side) / 2,
        .first_v = (float)(1 - side) / 2,
        .stride_u = 1,
        .stride_v = 1,
    };
}

static Number number_of(double value, int bits)
{
    return bits == 32 ? (Number){.f32 = (float)value} : (Number){.f64 = value};
}

static NumberPair pair_of(Offset value, int bits)
{
    return (NumberPair){number_of(value.x, bits), number_of(value.y, bits)};
}

static Offset plain_point(const Point *point)
{
    return (Offset){decimal_to_double(&point->re), decimal_to_double(&point->im)};
}

/* Once |z| > R it keeps growing, provided that R^2 - R >= |c|. Else no block is safe. */
static double safe_norm(const Scene *scene, Offset c)
{
    double radius = scene->escape_radius;
    bool may_return = scene->view.julia && hypot(c.x, c.y) > radius * radius - radius;
    return may_return ? -1 : radius * radius * (1 - 0x1p-10);
}

static double escape_norm(const Scene *scene, const Program *program, int bits)
{
    return program && program->traits.unbounded ? ldexp(1, 2 * plain_range(program, bits))
                                                : scene->escape_radius * scene->escape_radius;
}

/* The quotient of the columns, as complex numbers. The determinant is 1. */
static Offset up_over_right(Matrix m)
{
    double norm = m.right.x * m.right.x + m.right.y * m.right.y;
    return (Offset){(m.up.x * m.right.x + m.up.y * m.right.y) / norm, 1 / norm};
}

SliceParams sample_grid_params(const SampleGrid *grid, const Scene *scene, Precision precision,
                               const Dynamics *dynamics, const Reference *reference)
{
    const View *view = &scene->view;
    Length height = view_height(view);
    double size = precision.perturbed ? height.mantissa : ldexp(height.mantissa, height.exponent);
    Matrix to_plane = view_to_plane(view);
    Offset across = matrix_apply(to_plane, (Offset){size / grid->units_across, 0});
    Offset down = matrix_apply(to_plane, (Offset){0, -size / grid->units_down});
    Offset up = up_over_right(to_plane);
    Offset origin = precision.perturbed
                        ? matrix_apply(matrix_scale(to_plane, -size),
                                       view_offset_of(view, &reference->spec.view.center))
                        : plain_point(&view->center);
    Offset c = plain_point(&view->c);
    bool julia = dynamics->program ? dynamics->julia : view->julia;
    if (precision.perturbed) {
        int exponent = reference->spec.radius_exponent;
        origin.x -= ldexp(reference->shift.x, exponent - height.exponent);
        origin.y -= ldexp(reference->shift.y, exponent - height.exponent);
        Offset center = plain_point(&reference->spec.view.center);
        c = julia ? c
                  : (Offset){center.x + ldexp(reference->shift.x, exponent),
                             center.y + ldexp(reference->shift.y, exponent)};
    }
    double tolerance = view_tolerance(view, precision.bits);
    origin.x += across.x * grid->jitter.x + down.x * grid->jitter.y;
    origin.y += across.y * grid->jitter.x + down.y * grid->jitter.y;
    return (SliceParams){
        .origin = pair_of(origin, precision.bits),
        .across = pair_of(across, precision.bits),
        .down = pair_of(down, precision.bits),
        .c = pair_of(c, precision.bits),
        .half_c_im = number_of(c.y / 2, precision.bits),
        .escape_norm =
            number_of(escape_norm(scene, dynamics->program, precision.bits), precision.bits),
        .safe_norm = number_of(safe_norm(scene, c), precision.bits),
        .tolerance_norm = number_of(tolerance * tolerance, precision.bits),
        .first_u = grid->first_u,
        .first_v = grid->first_v,
        .stride_u = grid->stride_u,
        .stride_v = grid->stride_v,
        .polar_radius = grid->polar_radius,
        .escape_level = style_escape_level(scene),
        .steps_per_doubling = 1 / portable_log2((float)view->formula.degree),
        .up_re = (float)up.x,
        .up_im = (float)up.y,
        .stretched = view->stretch != 1,
        .scale = height.exponent,
        .julia = julia,
        .traits = dynamics->program ? dynamics->program->traits : quadratic_traits(),
        .columns = grid->columns,
        .reference = precision.perturbed ? reference->layout : (ReferenceLayout){0},
    };
}
