#include "viewer/ui/prompt.h"

#include "base/log.h"
#include "viewer/scene_line.h"
#include "viewer/ui/controls.h"

#include <math.h>

static const char EXAMPLES[] = "Search for anything, or type an option:\n"
                               "centre -0.75+0.1i   zoom 1e9   limit 5000   formula z^3+c";

static void set_line(Prompt *prompt, const char *text, const char *ending)
{
    Text line = {0};
    text_add(&line, "%s%s", text, ending);
    text_free(&prompt->line);
    prompt->line = line;
    prompt->chosen = 0;
    prompt->error.message[0] = '\0';
    search_find(&prompt->matches, prompt->actions, text_string(&line));
}

void prompt_clear(Prompt *prompt)
{
    set_line(prompt, "", "");
    text_free(&prompt->line);
    prompt->edition++;
}

void prompt_close(Prompt *prompt)
{
    prompt->open = false;
    prompt_clear(prompt);
}

void prompt_step(Prompt *prompt, int direction)
{
    int places = prompt->matches.count + 1;
    prompt->chosen = (prompt->chosen + direction + places) % places;
}

static bool apply(Prompt *prompt, const char *line)
{
    bool ok = !*line || scene_line_apply(prompt->live, line, &prompt->error);
    if (ok)
        prompt_close(prompt);
    return ok;
}

static const Action *take(Prompt *prompt, Match match)
{
    if (match.action) {
        prompt_close(prompt);
    } else if (match.needs_value) {
        set_line(prompt, match.label, " ");
        prompt->edition++;
    } else {
        apply(prompt, match.label);
    }
    return match.action;
}

const Action *prompt_confirm(Prompt *prompt)
{
    if (prompt->chosen > 0)
        return take(prompt, prompt->matches.items[prompt->chosen - 1]);
    if (apply(prompt, text_string(&prompt->line)))
        return NULL;
    if (prompt->matches.count > 0)
        return take(prompt, prompt->matches.items[0]);
    log_message(LOG_INFO, "%s", prompt->error.message);
    return NULL;
}

const Action *prompt_show(Prompt *prompt, Box area)
{
    float padding = gui_size(10);
    Box box = box_centred(area, gui_size(620), 0);
    const char *remark = prompt->error.message[0]   ? prompt->error.message
                         : prompt->line.length == 0 ? EXAMPLES
                                                    : NULL;
    box.y = area.y + gui_size(52);
    box.height = 2 * padding + gui_size(25) +
                 (float)prompt->matches.count * (gui_size(22) + gui_size(5)) +
                 (remark ? gui_paragraph_height(remark, box.width - 2 * padding) + gui_size(5) : 0);
    gui_begin_window("prompt", box, padding, true);
    char id[24];
    snprintf(id, sizeof id, "line %u", prompt->edition);
    GuiEdit edit = gui_field(id, control_row(), text_string(&prompt->line), "",
                             !prompt->has_focus && !gui_is_dragging());
    prompt->has_focus = edit.active;
    if (remark)
        control_text(remark, prompt->error.message[0] ? RGBA_WARNING : RGBA_DIM);
    if (edit.text)
        set_line(prompt, edit.text, "");
    int clicked = -1;
    for (int index = 0; index < prompt->matches.count; index++) {
        const Match *match = &prompt->matches.items[index];
        if (control_item(match->label, match->detail, index, gui_take(gui_size(22)),
                         index + 1 == prompt->chosen)
                .clicked)
            clicked = index;
    }
    gui_end_window();
    return clicked < 0 ? NULL : take(prompt, prompt->matches.items[clicked]);
}
