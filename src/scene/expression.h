/* The parser of a layer's source: one name, or an expression of them in real numbers. */
#ifndef SCENE_EXPRESSION_H
#define SCENE_EXPRESSION_H

#include "base/error.h"
#include "kernels/interface/layer.h"

enum {
    MAX_SOURCE_BYTES = 255,
};

/* By StepKind. They end with NULL. */
extern const char *const SOURCE_NAMES[];

bool expression_parse(Expression *expression, const char *text, Error *error);

#endif
