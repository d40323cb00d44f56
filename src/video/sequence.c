#include "video/sequence.h"

#include "base/disk.h"
#include "base/folder.h"
#include "io/image_writer.h"
#include "io/png_text.h"
#include "io/scene_json.h"
#include "scene/scene_args.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    USUAL_DIGITS = 6,
    MAX_DIGITS_IN_NAME = 12,
};

static bool read_name(Sequence *sequence, const char *name, Error *error)
{
    const char *mark = strchr(disk_last_part(name), '%');
    if (!string_ends_with(name, ".png")) {
        text_add(&sequence->prefix, "%s%s", name, *disk_last_part(name) ? "/" : "");
    } else if (!mark) {
        text_add(&sequence->prefix, "%.*s-", (int)(strlen(name) - strlen(".png")), name);
    } else {
        char *end = NULL;
        long digits = strtol(mark + 1, &end, 10);
        if (*end != 'd' || digits < 0 || digits > MAX_DIGITS_IN_NAME)
            return REFUSE(error, "%s: write the place of the frame's number as %%d or %%05d", name);
        text_add(&sequence->prefix, "%.*s", (int)(mark - name), name);
        sequence->digits = (int)digits;
        sequence->suffix = end + 1;
    }
    return true;
}

static bool add_to_checksum(Sequence *sequence, Frames *frames, int frame, Error *error)
{
    frames_turn_to(frames, frame);
    /* The bit depth is the checksum's seed instead, so that folders of earlier releases match. */
    Scene scene = frames->frame; /* borrows its numbers */
    scene.channel_bits = 8;
    char *json = scene_json_print(&scene, NULL, error);
    if (!json)
        return false;
    sequence->film = crc32_z(sequence->film, (const Bytef *)json, strlen(json));
    free(json);
    return true;
}

/* The first and the last frame say all there is to a flight at one pace. */
static void add_moves(Sequence *sequence, const Frames *frames, const char *method)
{
    const Timeline *timeline = frames->timeline;
    Text text = {0};
    for (int key = 0; key < timeline->count; key++) {
        Move move = timeline->keys[key].move;
        move.path = (int)frames->shots[key].path.c_path;
        if (timeline->count == 2 && move.hold == 0 &&
            (key == 0 || (move.ease == EASE_NONE && move.path == PATH_STRAIGHT)))
            continue;
        for (const Option *option = MOVE_OPTIONS; option->name; option++)
            option_print(option, &move, &text);
        scene_args_print(&text, &timeline->keys[key].scene);
    }
    text_add(&text, "%s", method);
    sequence->film = crc32_z(sequence->film, (const Bytef *)text.chars, text.length);
    text_free(&text);
}

bool sequence_open(Sequence *sequence, const char *name, Frames *frames, const char *method,
                   Error *error)
{
    *sequence = (Sequence){.digits = USUAL_DIGITS,
                           .suffix = ".png",
                           .film = (unsigned long)frames->frame.channel_bits};
    if (!read_name(sequence, name, error) || !add_to_checksum(sequence, frames, 0, error) ||
        !add_to_checksum(sequence, frames, frames->frame_count - 1, error))
        return false;
    add_moves(sequence, frames, method);
    return folder_make_last(sequence->prefix.chars, error);
}

void sequence_close(Sequence *sequence)
{
    text_free(&sequence->prefix);
    text_free(&sequence->path);
}

void sequence_turn_to(Sequence *sequence, Frames *frames, int frame)
{
    frames_turn_to(frames, frame);
    text_free(&sequence->path);
    text_add(&sequence->path, "%s%0*d%s", text_string(&sequence->prefix), sequence->digits, frame,
             sequence->suffix);
    snprintf(sequence->label, sizeof sequence->label, "%08lx, frame %d of %d", sequence->film,
             frame, frames->frame_count);
}

static bool has_offset(const char *json, double offset)
{
    Text pair = {0};
    text_add(&pair, "\"offset\": \"");
    text_add_double(&pair, offset);
    text_add(&pair, "\"");
    bool has = strstr(json, pair.chars);
    text_free(&pair);
    return has;
}

bool sequence_has_frame(const Sequence *sequence, const Look *look, bool *has, Error *error)
{
    static const char *const keywords[] = {PNG_SCENE_KEYWORD, NULL};
    const char *path = text_string(&sequence->path);
    *has = false;
    FILE *file = fopen(path, "rb");
    if (!file)
        return true;
    PngText found;
    Error damage;
    png_text_read(&found, file, keywords, true, &damage);
    bool empty = ftell(file) == 0;
    fclose(file);
    bool ok = empty || (found.text && scene_json_is_frame(found.text, sequence->label)) ||
              REFUSE(error,
                     "%s is not a frame of this film; choose another folder, or "
                     "remove the old frames",
                     path);
    *has = found.complete && (!look || (found.text && has_offset(found.text, look->offset)));
    free(found.text);
    return ok;
}
