/* Small pictures for the panels. One CPU thread draws them in the background, as they come into
 * sight. Zero has none. */
#ifndef VIEWER_THUMBNAILS_H
#define VIEWER_THUMBNAILS_H

#include "base/task.h"
#include "render/renderer.h"
#include "viewer/gl.h"
#include "viewer/tick.h"

enum {
    MAX_THUMBNAILS = 192, /* beyond this, the one that was shown longest ago is dropped */
    MAX_THUMBNAIL_SIDE = 1024,
};

/* What a thumbnail's text names. */
typedef enum {
    THUMBNAIL_FORMULA,
    THUMBNAIL_LOOK,
    THUMBNAIL_GALLERY,
    THUMBNAIL_OPTIONS, /* a line of them */
    THUMBNAIL_FILE,    /* a PNG, which has its own size */
} ThumbnailKind;

typedef struct {
    ThumbnailKind kind;
    char *text; /* NULL if the entry is free */
    int width, height;
    GLuint texture; /* 0 until it is drawn, or if it cannot be */
    bool tried;
    unsigned last_frame;
} Thumbnail;

typedef struct {
    Thumbnail entries[MAX_THUMBNAILS];
    unsigned frame;
    Task task;
    Thumbnail *drawing;
    /* The task's own. */
    Renderer *renderer;
    void *pixels;
    int width, height;
} Thumbnails;

/* Needs OpenGL. */
void thumbnails_close(Thumbnails *thumbnails);

/* Only those that are asked for after the last call of this are drawn. */
void thumbnails_begin_frame(Thumbnails *thumbnails);

/* Its texture, or 0 while there is none. */
GLuint thumbnails_get(Thumbnails *thumbnails, ThumbnailKind kind, const char *text, Box box);

void thumbnails_update(Thumbnails *thumbnails, Tick *tick);

#endif
