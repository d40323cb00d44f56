/* What the writer and the parts of the reader of Kalles Fraktaler's locations share. */
#ifndef IO_IMPORT_KFR_PARTS_H
#define IO_IMPORT_KFR_PARTS_H

#include "io/import/import.h"

enum {
    KFR_RING_ENTRIES = 1024, /* in its palette; each entry covers IterDiv counts */
    KFR_RADIUS_HIGH = 0,
    KFR_RADIUS_TWO = 1,
    KFR_RADIUS_LOW = 2,
    KFR_RADIUS_CUSTOM = 3,
};

/* Its numbers, which are named after their keys. */
typedef struct {
    double fractal_type, power, use_hybrid, seed_r, seed_i, factor_ar, factor_ai;
    double rotate_angle, stretch_angle, stretch_amount, imag_points_up;
    double radius_preset, radius_custom, smooth_method, smoothing_method;
    double iter_div, color_offset, color_method, differences, smooth, flat;
    double slopes, slope_power, slope_ratio, slope_angle;
    char *hybrid_formula; /* may be NULL */
    bool has_colours;
} KfrSettings;

/* It comes after the axes. */
bool kfr_set_formula(Import *import, const KfrSettings *settings, Error *error);

/* It comes after the formula. */
bool kfr_set_look(Import *import, const KfrSettings *settings, Error *error);

/* The reverse: sets the colour method and the slopes that give the scene's layers, if any do. For
 * the plain look, iter_div stays. */
bool kfr_find_look(const Scene *scene, KfrSettings *settings);

#endif
