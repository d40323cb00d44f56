/* Finds the stretch that undoes a view's skew (auto-skew), for any formula and at any depth. */
#ifndef RENDER_AUTO_STRETCH_H
#define RENDER_AUTO_STRETCH_H

#include "base/progress.h"
#include "device/choice.h"
#include "scene/scene.h"

/* Sets the view's stretch and its angle, starting from those it has, and clears wants_auto_stretch.
 * A view without skew gets exactly 1 and 0, and one in which nothing escapes is left as it is.
 *
 * It blocks, and always draws on the CPU, so that the result is the same for every device; only the
 * threads and SIMD level of `device` count. `progress` may be NULL. */
bool auto_stretch_find(Scene *scene, DeviceChoice device, Progress *progress, Error *error);

#endif
