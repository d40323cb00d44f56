/* Finds actions, options, formulas, looks, palettes and gallery views by the starts of words. */
#ifndef VIEWER_UI_SEARCH_H
#define VIEWER_UI_SEARCH_H

#include "viewer/action.h"

#include <stdbool.h>

enum {
    MAX_MATCHES = 8,
};

/* An action, or else its label is a line for the prompt. */
typedef struct {
    char label[64], detail[128];
    const Action *action;
    bool needs_value; /* the line names an option, and no more */
} Match;

typedef struct {
    Match items[MAX_MATCHES];
    int count;
} Matches;

/* Those whose label has all the words come before those that need their detail for it. */
void search_find(Matches *matches, const Action *actions, const char *words);

#endif
