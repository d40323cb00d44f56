#include "support/truth.h"

#include <math.h>

static void read_exactly(mpfr_t to, const Decimal *number)
{
    Text text = {0};
    decimal_print(&text, number);
    assert_int_equal(mpfr_set_str(to, text_string(&text), 10, MPFR_RNDN), 0);
    text_free(&text);
}

/* All but the adding of c, by one multiplication after another. */
static void apply_formula(int code, mpfr_t re, mpfr_t im, mpfr_ptr *spare)
{
    if (code == FORMULA_BURNING_SHIP || code == FORMULA_UPRIGHT_SHIP) {
        mpfr_abs(re, re, MPFR_RNDN);
        mpfr_abs(im, im, MPFR_RNDN);
    }
    if (code == FORMULA_TRICORN || code == FORMULA_UPRIGHT_SHIP)
        mpfr_neg(im, im, MPFR_RNDN);
    mpfr_set(spare[0], re, MPFR_RNDN);
    mpfr_set(spare[1], im, MPFR_RNDN);
    for (int power = 1; power < int_max(code, 2); power++) {
        mpfr_fmms(spare[2], re, spare[0], im, spare[1], MPFR_RNDN);
        mpfr_fmma(im, re, spare[1], im, spare[0], MPFR_RNDN);
        mpfr_swap(re, spare[2]);
    }
}

int true_count(const Scene *scene, double x, double y)
{
    const View *view = &scene->view;
    mpfr_t re, im, c_re, c_im, a, b, power_re;
    mpfr_inits2(built_in_degree(view->formula.code) * (long)fmax(view_depth(view), 0) + 160, re, im,
                c_re, c_im, a, b, power_re, NULL);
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
        apply_formula(view->formula.code, re, im, (mpfr_ptr[]){a, b, power_re});
        mpfr_add(re, re, c_re, MPFR_RNDN);
        mpfr_add(im, im, c_im, MPFR_RNDN);
    }
    mpfr_clears(re, im, c_re, c_im, a, b, power_re, NULL);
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
