/* Where the view is, ways to move it, the bookmarks and the gallery. */
#ifndef VIEWER_PANELS_VIEW_PANEL_H
#define VIEWER_PANELS_VIEW_PANEL_H

#include "viewer/autopilot.h"
#include "viewer/bookmarks.h"
#include "viewer/panels/form.h"

typedef struct {
    Bookmarks *bookmarks;
    const Autopilot *autopilot;
    Notice *notice;
    bool shows_gallery;
    int removing; /* one more than the bookmark whose removal is to be confirmed, or 0 */
} ViewPanel;

void view_panel_show(ViewPanel *panel, Form *form, i64 limit);

#endif
