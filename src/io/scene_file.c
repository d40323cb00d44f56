#include "io/scene_file.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/log.h"
#include "base/util.h"
#include "io/f3_writer.h"
#include "io/image_writer.h"
#include "io/import/kfr.h"
#include "io/import/par.h"
#include "io/import/toml_location.h"
#include "io/import/xpf.h"
#include "io/kfr_writer.h"
#include "io/png_text.h"
#include "io/scene_json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *extension;
    Reader *read;
} FORMATS[] = {
    {".json", scene_json_read},
    {".kfr", kfr_read},
    {".kfp", kfr_read},
    {".par", par_read},
    {".frm", frm_read},
    {".xpf", xpf_read},
    {".toml", toml_location_read},
};

static Reader *reader_by_name(const char *path)
{
    for (int index = 0; index < LENGTH(FORMATS); index++) {
        if (string_ends_with(path, FORMATS[index].extension))
            return FORMATS[index].read;
    }
    return NULL;
}

static bool read_png(Import *import, FILE *file, Error *error)
{
    static const char *const keywords[] = {PNG_SCENE_KEYWORD, "Metadata", "Comment", NULL};
    static Reader *const readers[] = {scene_json_read, xpf_read, kfr_read};
    PngText found;
    if (!png_text_read(&found, file, keywords, false, error))
        return false;
    /* Older releases left `bits` out of the scene, so it is taken from the PNG. */
    if (found.text && readers[found.keyword] == scene_json_read && found.bit_depth == 16)
        import->scene->channel_bits = 16;
    /* Kalles Fraktaler uses the Comment chunk, but so may any other program. */
    bool has_scene = found.text && (readers[found.keyword] != kfr_read ||
                                    ascii_case_contains(found.text, "Zoom:"));
    bool ok = has_scene ? readers[found.keyword](import, found.text, error)
                        : REFUSE(error, "the image carries no scene; editors and web sites drop "
                                        "it, so use the file as it was first saved");
    free(found.text);
    return ok;
}

static bool read_text(Import *import, FILE *file, Reader *read, Error *error)
{
    char *text = stream_read_text(file, import->path, error);
    if (!text)
        return false;
    if (!read && text[strspn(text, " \t\r\n")] == '{')
        read = scene_json_read;
    /* Other programs' files are often pasted from a web page, which indents with no-break spaces.
     */
    for (char *at = text; read != scene_json_read && (at = strstr(at, "\u00a0")); at += 2)
        at[0] = at[1] = ' ';
    bool ok =
        read ? read(import, text, error)
             : REFUSE(error, "not a kind of scene that can be opened; give a .json, .png, "
                             ".kfr, .toml, .par, .frm or .xpf file, or a palette to --palette");
    free(text);
    return ok || LOCATE(error, "%s", import->path);
}

/* False for a pipe, whose first bytes could not be read again. */
static bool starts_as_png(FILE *file)
{
    char start[4] = {0};
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    size_t length = fread(start, 1, sizeof start, file);
    return fseek(file, 0, SEEK_SET) == 0 && length == sizeof start &&
           memcmp(start, "\x89PNG", length) == 0;
}

static bool read_file(Import *import, Error *error)
{
    const char *path = import->path;
    Reader *read = reader_by_name(path);
    if (import->entry && read != par_read && read != frm_read)
        return REFUSE(error, "--entry is for Fractint's .par and .frm files, and %s is none", path);
    if (string_ends_with(path, ".jpg") || string_ends_with(path, ".jpeg") ||
        string_ends_with(path, ".exr"))
        return REFUSE(error, "%s: of the kinds of image, only a PNG opens as a scene", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        return REFUSE(error, "cannot read %s: %s", path, strerror(errno));
    bool ok = string_ends_with(path, ".png") || starts_as_png(file)
                  ? read_png(import, file, error) || LOCATE(error, "%s", path)
                  : read_text(import, file, read, error);
    fclose(file);
    return ok;
}

bool scene_file_load(Scene *scene, const char *path, const char *entry, Error *error)
{
    Scene loaded;
    scene_init(&loaded);
    loaded.width = scene->width;
    loaded.height = scene->height;
    loaded.samples = scene->samples;
    Import import = {.scene = &loaded, .path = path, .entry = entry};
    bool ok = read_file(&import, error);
    if (ok)
        scene_copy(scene, &loaded);
    if (ok && import.ignored.length > 0)
        log_message(LOG_WARNING, "%s: ignored %s", path, import.ignored.chars);
    text_free(&import.ignored);
    scene_destroy(&loaded);
    return ok;
}

static bool is_kfr(const char *path)
{
    return string_ends_with(path, ".kfr");
}

static bool is_f3(const char *path)
{
    return string_ends_with(path, ".toml");
}

bool scene_file_is_foreign(const char *path)
{
    return is_kfr(path) || is_f3(path);
}

bool scene_file_is_png(const char *path)
{
    FILE *file = fopen(path, "rb");
    bool png = string_ends_with(path, ".png") || (file && starts_as_png(file));
    if (file)
        fclose(file);
    return png;
}

bool scene_file_is_json(const char *path)
{
    Reader *read = reader_by_name(path);
    return !scene_file_is_png(path) && (!read || read == scene_json_read);
}

bool scene_file_check(const Scene *scene, const char *path, Error *error)
{
    if (scene->kernel && scene_file_is_foreign(path))
        return REFUSE(error, "%s cannot hold your kernel; save the scene as .json", path);
    if (is_kfr(path))
        return kfr_check(scene, error);
    if (is_f3(path))
        return f3_check(scene, error);
    Reader *read = reader_by_name(path);
    return ((!read || read == scene_json_read) && !string_ends_with(path, ".png")) ||
           REFUSE(error, "%s: a scene is saved as .json, .kfr or .f3.toml; end the name so", path);
}

bool scene_file_needs_limit(const Scene *scene, const char *path)
{
    return scene_file_is_foreign(path) && scene->iterations == AUTOMATIC;
}

bool scene_file_save(const Scene *scene, i64 limit, const char *path, Error *error)
{
    if (!scene_file_check(scene, path, error))
        return false;
    Text text = {0};
    bool has_layers = true;
    limit = scene->iterations == AUTOMATIC ? limit : scene->iterations;
    if (is_kfr(path)) {
        has_layers = kfr_print(&text, scene, limit);
    } else if (is_f3(path)) {
        f3_print(&text, scene, limit);
        has_layers = look_index(&scene->look, 1) >= 0;
    } else {
        char *json = scene_json_print(scene, NULL, error);
        if (!json)
            return false;
        text_add(&text, "%s\n", json);
        free(json);
    }
    bool ok = file_write(path, text.chars, text.length, error);
    text_free(&text);
    if (ok && !has_layers)
        log_message(LOG_WARNING, "%s does not hold this look's layers; a .json scene does", path);
    return ok;
}
