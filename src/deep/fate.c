#include "deep/fate.h"

#include "deep/fixed.h"

#include <math.h>

/* In bits below the view's height. */
enum {
    WORKING_BITS = 96,
    SETTLED_BITS = 48,
    SAME_POINT_BITS =
        24, /* looser, or an orbit that spirals in would seem to have a longer period */
    LEAST_SEARCH = 20000, /* steps in which to look for a cycle, however low the limit */
};

static int least_period(FixedOrbit *orbit, long depth, int multiple)
{
    fixed_mark(orbit);
    for (int period = 1; period < multiple; period++) {
        fixed_step(orbit, depth + WORKING_BITS);
        if (fixed_from_mark(orbit).exponent < -depth - SAME_POINT_BITS)
            return period;
    }
    return multiple;
}

bool fate_compute(Fate *fate, const Progress *progress)
{
    const View *view = &fate->view;
    long depth = (long)fmax(view_depth(view), 0) * (view->julia ? 2 : 1);
    FixedOrbit orbit;
    fixed_begin(&orbit, view->julia ? &fate->point : NULL, view->julia ? &view->c : &fate->point,
                depth + WORKING_BITS);
    fate->count = -1;
    fate->period = fate->kept = 0;
    int marked_at = 0;
    for (int n = 0; n <= int_max(fate->limit, LEAST_SEARCH) && !progress_cancelled(progress); n++) {
        Complex z = wide_in_units(fixed_value(&orbit), 0);
        if (fate->kept < FATE_POINTS)
            fate->orbit[fate->kept++] = (Offset){z.re, z.im};
        if (complex_norm(z) > fate->escape_radius * fate->escape_radius) {
            fate->count = n <= fate->limit ? n : -1;
            break;
        }
        if (marked_at > 0 && fixed_from_mark(&orbit).exponent < -depth - SETTLED_BITS) {
            fate->period = least_period(&orbit, depth, n - marked_at);
            break;
        }
        if (n > 0 && (n & (n - 1)) == 0) {
            fixed_mark(&orbit);
            marked_at = n;
        }
        fixed_step(&orbit, depth + WORKING_BITS);
    }
    fixed_end(&orbit);
    return !progress_cancelled(progress);
}
