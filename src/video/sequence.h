/* A film as numbered PNGs. Each says which frame of which film it is, so that a later run can tell
 * the frames that it need not draw from files that it must not replace. */
#ifndef VIDEO_SEQUENCE_H
#define VIDEO_SEQUENCE_H

#include "base/text.h"
#include "video/frames.h"

typedef struct {
    Text prefix;
    int digits;
    const char *suffix;
    unsigned long film; /* a checksum of all that the frames depend on */
    Text path;          /* of the frame last turned to */
    char label[64];     /* the same, for its scene */
} Sequence;

/* `name` is a folder, NAME.png for NAME-000000.png and so on, or a pattern such as f%04d.png. The
 * folder is created, but not those above it. The sequence is to be closed even after a failure.
 * `method` names any other way to draw the frames than each by itself. */
bool sequence_open(Sequence *sequence, const char *name, Frames *frames, const char *method,
                   Error *error);
void sequence_close(Sequence *sequence);

/* Turns the frames to it too. */
void sequence_turn_to(Sequence *sequence, Frames *frames, int frame);

/* Whether that frame's file is there and whole, and with a `look`, has its palette's offset.
 * Anything else under its name is refused. */
bool sequence_has_frame(const Sequence *sequence, const Look *look, bool *has, Error *error);

#endif
