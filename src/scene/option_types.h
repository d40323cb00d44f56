/* The types of option that any table may use. scene_types.h has those for the parts of a scene. */
#ifndef SCENE_OPTION_TYPES_H
#define SCENE_OPTION_TYPES_H

#include "scene/option_row.h"

#include <stdint.h>

extern const OptionType OPTION_FLAG, OPTION_INTEGER, OPTION_COUNT_OR_AUTO, OPTION_REAL,
    OPTION_CHOICE, OPTION_SIZE, OPTION_NAME, OPTION_INPUT, OPTION_OUTPUT;

/* OPTION_REAL's, for other types that hold a double. */
bool option_reals_equal(const void *a, const void *b);
void option_print_real_limit(Text *text, double limit);

/* Ties a row to a member of OPTION_OWNER, which the table's file defines. It does not compile
 * unless the member has the C type that the option's type expects. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type or a member cannot have them */
#define OPTION_FIELD(option_type, c_type, member)                                  \
    .type = &(option_type), .offset = _Generic(((OPTION_OWNER *)0)->member, c_type \
                                               : offsetof(OPTION_OWNER, member))
/* NOLINTEND(bugprone-macro-parentheses) */

#define FLAG(member) OPTION_FIELD(OPTION_FLAG, bool, member)
#define INTEGER(member, low, high) \
    OPTION_FIELD(OPTION_INTEGER, int, member), .min = (low), .max = (high)
#define REAL(member, low, high) \
    OPTION_FIELD(OPTION_REAL, double, member), .min = (low), .max = (high)

/* A number of iterations; "auto" stores AUTOMATIC. */
#define COUNT_OR_AUTO(member, low, high) \
    OPTION_FIELD(OPTION_COUNT_OR_AUTO, int64_t, member), .min = (low), .max = (high)

/* One of `names`, for an int or for an enum. */
#define CHOICE(member, names) OPTION_FIELD(OPTION_CHOICE, int, member), .choices = (names)
#define ENUM_CHOICE(member, names) OPTION_FIELD(OPTION_CHOICE, unsigned, member), .choices = (names)

/* WxH. The height is the int that follows `width`. */
#define SIZE(width, high) OPTION_FIELD(OPTION_SIZE, int, width), .min = 1, .max = (high)

/* These keep a pointer to the text, so they are for the command line and not for a scene. */
#define NAME(member, what) OPTION_FIELD(OPTION_NAME, const char *, member), .wanted = (what)
#define INPUT_FILE(member) \
    OPTION_FIELD(OPTION_INPUT, const char *, member), .wanted = "a file's name"
#define OUTPUT_FILE(member) \
    OPTION_FIELD(OPTION_OUTPUT, const char *, member), .wanted = "a file's name"

#endif
