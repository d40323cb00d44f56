/* The line in which an option is typed or pasted. Under it are the matches of a search for its
 * words. */
#ifndef VIEWER_UI_PROMPT_H
#define VIEWER_UI_PROMPT_H

#include "viewer/live_scene.h"
#include "viewer/ui/box.h"
#include "viewer/ui/search.h"

typedef struct {
    LiveScene *live;
    const Action *actions;
    bool open;
    bool has_focus;
    unsigned
        edition; /* ImGui keeps its own copy of a field, so a line that we set needs a new one */
    Text line;
    Matches matches;
    int chosen;  /* one more than the match that the keys have chosen, or 0 */
    Error error; /* of the line; may be empty */
} Prompt;

void prompt_close(Prompt *prompt);
void prompt_clear(Prompt *prompt);

/* Up (-1) or down (1) among the matches. */
void prompt_step(Prompt *prompt, int direction);

/* Takes the chosen match, or else applies the line, or else takes the first match. If all fail, the
 * line stays, so that it can be mended. Both functions return any action that is to be run. */
const Action *prompt_confirm(Prompt *prompt);
const Action *prompt_show(Prompt *prompt, Box area);

#endif
