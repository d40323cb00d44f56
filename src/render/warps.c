#include "render/warps.h"

#include "base/util.h"
#include "device/lab/profile.h"

#include <math.h>
#include <stdlib.h>

bool warps_measure(Warps *warps, int warp_columns, const Sample *samples, int columns, int rows,
                   Error *error)
{
    int warp_rows = WARP_LANES / warp_columns;
    *warps = (Warps){warp_columns, warp_rows, divide_up(columns, warp_columns),
                     .down = divide_up(rows, warp_rows)};
    warps->idle = malloc((size_t)warps->across * (size_t)warps->down * sizeof *warps->idle);
    if (!warps->idle)
        return OUT_OF_MEMORY(error);
    double all_busy = 0;
    double all_held = 0;
    for (int warp = 0; warp < warps->across * warps->down; warp++) {
        double busy = 0;
        double longest = 0;
        for (int lane = 0; lane < WARP_LANES; lane++) {
            int column = warp % warps->across * warp_columns + lane % warp_columns;
            int row = warp / warps->across * warp_rows + lane / warp_columns;
            double steps =
                column < columns && row < rows ? (double)samples[row * columns + column].count : 0;
            busy += steps;
            longest = fmax(longest, steps);
        }
        warps->idle[warp] = longest > 0 ? (float)(1 - busy / (WARP_LANES * longest)) : 0;
        all_busy += busy;
        all_held += WARP_LANES * longest;
    }
    warps->idle_fraction = all_held > 0 ? 1 - all_busy / all_held : 0;
    return true;
}
