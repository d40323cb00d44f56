/* The types of option that go with a formula: its parameters, its start and its tolerance. */
#ifndef SCENE_FORMULA_TYPES_H
#define SCENE_FORMULA_TYPES_H

#include "scene/option_types.h"
#include "scene/view.h"

extern const OptionType OPTION_PARAMETERS, OPTION_START, OPTION_TOLERANCE;

#define PARAMETERS(member) OPTION_FIELD(OPTION_PARAMETERS, View, member)
#define START(member) OPTION_FIELD(OPTION_START, View, member)

/* It also takes 0, which is off. */
#define TOLERANCE(member, low, high) \
    OPTION_FIELD(OPTION_TOLERANCE, double, member), .min = (low), .max = (high)

#endif
