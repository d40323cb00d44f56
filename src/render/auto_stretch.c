/* Far from the set every formula draws round shapes, so a picture is skewed as far as the Jacobian
 * J = dz/dpixel at the escape is from a rotation and a scaling. Up to those two, its rows are the
 * gradients of log |z| and of arg z, which the renderer gives for any formula. The gradient of
 * log |z| alone would not do: it cannot tell a skewed picture from a true one of a straight
 * filament.
 *
 * A stretched view shows other points than before, so the measurement is repeated until it settles.
 */
#include "render/auto_stretch.h"

#include "base/util.h"
#include "render/offline.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 48,
    POINTS = SIDE * SIDE,
    MIN_ESCAPED = 8,
    MAX_ROUNDS = 8,
    FIT_STEPS = 48,
};

static const double SETTLED = 1.02;     /* a round that stretches by less is the last */
static const double MIN_NOTICED = 1.05; /* a weaker stretch is dropped */
static const Matrix IDENTITY = {{1, 0}, {0, 1}};

typedef struct {
    OfflineRenderer offline;
    Scene scene; /* of the grid */
    Sample samples[POINTS];
    float gradients[2][2][POINTS]; /* of log |z| and arg z; to the right and downwards */
    Matrix jacobians[POINTS];
    int count; /* of those */
} Survey;

static bool draw_gradients(Survey *survey, bool of_angle, Error *error)
{
    Renderer *renderer = survey->offline.renderer;
    renderer_start(renderer, &survey->scene,
                   (RenderOptions){.reuse_orbit = true, .angle_gradient = of_angle});
    float(*gradient)[POINTS] = survey->gradients[of_angle];
    return offline_draw(&survey->offline, region_whole(&survey->scene, 1), 8, error) &&
           renderer_read_channel(renderer, CHANNEL_GRADIENT_X, gradient[0], error) == WORK_DONE &&
           renderer_read_channel(renderer, CHANNEL_GRADIENT_Y, gradient[1], error) == WORK_DONE;
}

static double sum_of_squares(Matrix m)
{
    return m.right.x * m.right.x + m.right.y * m.right.y + m.up.x * m.up.x + m.up.y * m.up.y;
}

static bool measure_jacobians(Survey *survey, Error *error)
{
    if (!draw_gradients(survey, false, error))
        return false;
    /* An automatic limit is found once. */
    survey->scene.iterations = renderer_status(survey->offline.renderer).limit;
    bool ok = draw_gradients(survey, true, error) &&
              offline_read_samples(&survey->offline, survey->samples, error);
    survey->count = 0;
    for (int point = 0; ok && point < POINTS; point++) {
        if (survey->samples[point].status != SAMPLE_ESCAPED)
            continue;
        Matrix jacobian = {{survey->gradients[0][0][point], survey->gradients[1][0][point]},
                           {-survey->gradients[0][1][point], -survey->gradients[1][1][point]}};
        if (isnormal(sum_of_squares(jacobian)))
            survey->jacobians[survey->count++] = jacobian;
    }
    return ok;
}

static double determinant(Matrix m)
{
    return m.right.x * m.up.y - m.up.x * m.right.y;
}

/* Of a symmetric positive definite matrix, scaled to determinant 1. */
static Matrix inverse_square_root(Matrix m)
{
    double root = sqrt(determinant(m));
    m.right.x += root;
    m.up.y += root;
    return matrix_scale(matrix_adjugate(m), 1 / sqrt(determinant(m)));
}

/* The K for which J K is, on average, round. This is Tyler's estimator: each point weighs the same,
 * however steep or skewed it is, so the few beside a fold cannot outvote the rest. */
static Matrix fit_correction(const Survey *survey)
{
    const double ridge = 1e-6; /* keeps a step finite where J has lost its short axis to rounding */
    Matrix correction = IDENTITY;
    for (int step = 0; step < FIT_STEPS && sum_of_squares(correction) < MAX_STRETCH; step++) {
        Matrix mean = matrix_scale(IDENTITY, ridge);
        for (int index = 0; index < survey->count; index++) {
            Matrix j = matrix_multiply(survey->jacobians[index], correction);
            Matrix tensor = matrix_scale(matrix_multiply(matrix_transpose(j), j),
                                         1 / (sum_of_squares(j) * survey->count));
            mean = (Matrix){{mean.right.x + tensor.right.x, mean.right.y + tensor.right.y},
                            {mean.up.x + tensor.up.x, mean.up.y + tensor.up.y}};
        }
        correction = matrix_multiply(correction, inverse_square_root(mean));
    }
    return correction;
}

/* 1 for a rotation and a scaling, and towards 0 as the skew grows. */
static double roundness(Matrix m)
{
    return 2 * fabs(determinant(m)) / sum_of_squares(m);
}

/* Each part of a wide view has a skew of its own. A stretch must be more than they differ by. */
static bool is_worthwhile(const Survey *survey, Matrix correction, double stretch)
{
    double sum = 0;
    for (int index = 0; index < survey->count; index++)
        sum += roundness(matrix_multiply(survey->jacobians[index], correction));
    return stretch >= MIN_NOTICED &&
           roundness((Matrix){{stretch, 0}, {0, 1 / stretch}}) < sum / survey->count;
}

/* To a multiple of 10^-decimals, so that it prints briefly. */
static double round_to(double value, int decimals)
{
    double scale = 1;
    for (int place = 0; place < abs(decimals); place++)
        scale *= 10;
    return (decimals < 0 ? round(value / scale) * scale : round(value * scale) / scale) + 0.0;
}

/* Keeps the rotation: of the corrected map, only the ellipse that it makes of a circle counts. */
static void apply_correction(View *view, Matrix correction)
{
    View unturned = *view; /* borrows its numbers */
    unturned.rotate = 0;
    Matrix map = matrix_multiply(view_to_plane(&unturned), correction);
    Matrix ellipse = matrix_multiply(map, matrix_transpose(map));
    double stretch = fmin(matrix_norm(map), MAX_STRETCH);
    double angle = atan2(2 * ellipse.right.y, ellipse.right.x - ellipse.up.y) * (90 / PI);
    /* An error in the angle skews the picture S^2 times as much. */
    view->stretch = round_to(stretch, 2 - (int)log10(fmax(stretch, 1)));
    view->stretch_angle = round_to(angle, 1 + (int)(2 * log10(fmax(stretch, 1))));
}

static bool settle(Survey *survey, Error *error)
{
    View *view = &survey->scene.view;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        survey->offline.first_fraction = survey->offline.last_fraction = (double)round / MAX_ROUNDS;
        if (!measure_jacobians(survey, error))
            return false;
        if (survey->count < MIN_ESCAPED)
            break;
        Matrix correction = fit_correction(survey);
        apply_correction(view, correction);
        if (!is_worthwhile(survey, correction, view->stretch)) {
            view->stretch = 1;
            view->stretch_angle = 0;
            break;
        }
        if (matrix_norm(correction) < SETTLED)
            break;
    }
    return true;
}

bool auto_stretch_find(Scene *scene, DeviceChoice device, Progress *progress, Error *error)
{
    if (scene->kernel)
        return REFUSE(error, "your kernel gives no derivative to find the skew from; give the "
                             "stretch as a number");
    Survey *survey = calloc(1, sizeof *survey);
    if (!survey)
        return OUT_OF_MEMORY(error);
    Scene *grid = &survey->scene;
    scene_init(grid);
    view_copy(&grid->view, &scene->view);
    grid->width = grid->height = SIDE;
    grid->iterations = scene->iterations;
    grid->escape_radius = scene->escape_radius;
    grid->precision = 64;
    grid->look.cycle_length = 1; /* no prepass for the colours */

    device.kind = DEVICE_CPU;
    Renderer *renderer =
        look_load(&grid->look, "relief", false, error) /* for its channels */
            ? renderer_open((RendererConfig){.device = device, .quiet = true}, error)
            : NULL;
    survey->offline = offline_renderer(renderer, progress);
    bool ok = renderer && settle(survey, error);
    if (ok) {
        scene->view.stretch = grid->view.stretch;
        scene->view.stretch_angle = grid->view.stretch_angle;
        scene->view.wants_auto_stretch = false;
    }
    renderer_close(renderer);
    scene_destroy(grid);
    free(survey);
    return ok;
}
