/* A timeline, as a film file, as numbered PNGs, or as both. */
#ifndef VIDEO_FILM_H
#define VIDEO_FILM_H

#include "render/offline.h"
#include "video/timeline.h"

enum {
    MAX_FRAMES = 1000000,
    MAX_FILM_SIDE = 8192, /* in a film file; numbered PNGs may have any size */
};

enum {
    METHOD_AUTO,
    METHOD_FRAMES,
    METHOD_MAP,
};

extern const char *const METHOD_NAMES[];

typedef struct {
    const char *film_path, *frames_name; /* either may be NULL; see sequence_open for the second */
    const Timeline *timeline;
    double fps;
    int method;
    double shutter;     /* as in ZoomMap */
    int codec, quality; /* as in EncoderFormat */
    int shard, shards; /* shard k of n, from 1, draws frame k - 1 and every n-th after it; or from a
                          map, the k-th run of them */
    int drawn, kept;   /* results: frames, and the time for them */
    double render_seconds, encode_seconds;
} Film;

/* Refuses what cannot be made, and settles an automatic method. The scene gives the frames' size,
 * samples and bits. */
bool film_check(Film *film, const Scene *scene, Error *error);

/* Frames that an earlier run left are kept. The film must have passed film_check. */
bool film_make(Film *film, const Scene *scene, OfflineRenderer *offline, Error *error);

#endif
