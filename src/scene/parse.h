/* Values as people type and paste them. A refusal says what is wrong and what is accepted, and
 * leaves the value as it was. */
#ifndef SCENE_PARSE_H
#define SCENE_PARSE_H

#include "scene/decimal.h"

bool parse_decimal(Decimal *value, const char *text, Error *error);
bool parse_double(double *value, const char *text, double min, double max, Error *error);

/* Also 1e6, which is whole. */
bool parse_int(int *value, const char *text, int min, int max, Error *error);
bool parse_int64(int64_t *value, const char *text, int64_t min, int64_t max, Error *error);

/* The end of a range of whole numbers, as their refusals give it: 1024, but 1e18. */
void parse_print_bound(Text *text, int64_t bound);

/* RE,IM or (RE, IM), or a sum such as -0.8 + 0.156i, i or 0.25. */
bool parse_point(Point *value, const char *text, Error *error);

/* WxH */
bool parse_size(int *width, int *height, const char *text, int max, Error *error);

/* The index of the text among `names`, which end with NULL. Letter case does not matter. */
bool parse_choice(int *value, const char *text, const char *const *names, Error *error);

/* Whether the text is this word, letter case and surrounding spaces aside. */
bool parse_is_word(const char *text, const char *word);

#endif
