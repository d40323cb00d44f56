/* The types of the options that make up a look. */
#ifndef SCENE_LOOK_TYPES_H
#define SCENE_LOOK_TYPES_H

#include "scene/look.h"
#include "scene/option_types.h"

extern const OptionType OPTION_COLOURING, OPTION_LOOK, OPTION_LAYER, OPTION_PALETTE,
    OPTION_INTERIOR, OPTION_COLOUR_LOCK;

/* These three all set the layers. A scene is written with one of the first two. */
#define COLOURING(member) OPTION_FIELD(OPTION_COLOURING, Look, member), .choices = COLOURING_NAMES
#define LOOK(member) OPTION_FIELD(OPTION_LOOK, Look, member)
#define LAYER(member) OPTION_FIELD(OPTION_LAYER, Look, member)

#define PALETTE(member) OPTION_FIELD(OPTION_PALETTE, Palette, member), .choices = PALETTE_NAMES
#define COLOUR_LOCK(member) OPTION_FIELD(OPTION_COLOUR_LOCK, ColourLock, member)

/* One of `names`, which are for black and for shaded, or a colour. */
#define INTERIOR(member, names) OPTION_FIELD(OPTION_INTERIOR, Look, member), .choices = (names)

#endif
