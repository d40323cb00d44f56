#include "support/truth.h"

#include <math.h>

static void read_exactly(mpfr_t to, const Decimal *number)
{
    Text text = {0};
    decimal_print(&text, number);
    assert_int_equal(mpfr_set_str(to, text_string(&text), 10, MPFR_RNDN), 0);
    text_free(&text);
}

int true_count(const Scene *scene, double x, double y)
{
    const View *view = &scene->view;
    mpfr_t re, im, c_re, c_im, a, b;
    mpfr_inits2(2 * (long)fmax(view_depth(view), 0) + 160, re, im, c_re, c_im, a, b, NULL);
    double u = x - scene->width / 2.0;
    double v = scene->height / 2.0 - y;
    double angle = view->rotate * PI / 180;
    read_exactly(a, &view->zoom);
    mpfr_d_div(a, 4.0 / scene->height, a, MPFR_RNDN);
    read_exactly(re, &view->center.re);
    mpfr_mul_d(b, a, u * cos(angle) - v * sin(angle), MPFR_RNDN);
    mpfr_add(re, re, b, MPFR_RNDN);
    read_exactly(im, &view->center.im);
    mpfr_mul_d(b, a, u * sin(angle) + v * cos(angle), MPFR_RNDN);
    mpfr_add(im, im, b, MPFR_RNDN);
    read_exactly(c_re, &view->c.re);
    read_exactly(c_im, &view->c.im);
    if (!view->julia) {
        mpfr_swap(c_re, re);
        mpfr_swap(c_im, im);
        mpfr_set_zero(re, 1);
        mpfr_set_zero(im, 1);
    }

    int n = 0;
    for (; n <= scene->iterations; n++) {
        if (hypot(mpfr_get_d(re, MPFR_RNDN), mpfr_get_d(im, MPFR_RNDN)) > scene->escape_radius)
            break;
        mpfr_sqr(a, re, MPFR_RNDN);
        mpfr_sqr(b, im, MPFR_RNDN);
        mpfr_mul(im, re, im, MPFR_RNDN);
        mpfr_mul_2ui(im, im, 1, MPFR_RNDN);
        mpfr_add(im, im, c_im, MPFR_RNDN);
        mpfr_sub(re, a, b, MPFR_RNDN);
        mpfr_add(re, re, c_re, MPFR_RNDN);
    }
    mpfr_clears(re, im, c_re, c_im, a, b, NULL);
    return n > scene->iterations ? -1 : n;
}

Agreement truth_compare(const Scene *scene, const Image *image, int tries, uint64_t *seed)
{
    const double shift = 0.01;
    Agreement agreement = {0};
    for (int tried = 0; tried < tries; tried++) {
        int column = (int)(random_share(seed) * scene->width);
        int row = (int)(random_share(seed) * scene->height);
        double x = column + 0.5;
        double y = row + 0.5;
        int count = true_count(scene, x, y);
        bool agrees = image->samples[row * scene->width + column].count == count;
        bool stable =
            agrees ||
            (true_count(scene, x + shift, y) == count && true_count(scene, x - shift, y) == count &&
             true_count(scene, x, y + shift) == count && true_count(scene, x, y - shift) == count);
        agreement.probes += stable;
        agreement.wrong += stable && !agrees;
        agreement.escaped += count >= 0;
    }
    return agreement;
}
