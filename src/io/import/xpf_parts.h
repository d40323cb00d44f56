/* What the parts of the reader of XaoS's positions share. */
#ifndef IO_IMPORT_XPF_PARTS_H
#define IO_IMPORT_XPF_PARTS_H

#include "io/import/import.h"

enum {
    XPF_PALETTE_COLOURS = 65533, /* that counts go round; one more, the first, is for the inside */
};

typedef struct {
    int outside, inside; /* the modes of outcoloring and incoloring */
    int algorithm;       /* of the palette: 0 is the default one, and 1 to 3 are random */
    int seed, shift;
    bool is_users;
    bool is_magnet; /* whose escapes count down from the limit */
    int uncounted;  /* steps of ours that only find that the test has failed */
} XpfColours;

/* Sets the palette, which must be right up to `reach`, and the inside's colour. Returns how many of
 * XaoS's colours make one turn of it. */
int xpf_set_palette(Look *look, const XpfColours *colours, double reach);

bool xpf_needs_last_z(const XpfColours *colours);

/* It comes after the formula. */
bool xpf_set_look(Import *import, const XpfColours *colours, const Translation *translation,
                  Error *error);

#endif
