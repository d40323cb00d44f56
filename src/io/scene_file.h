/* Scenes in files of any kind: ours, other programs', and inside the PNGs of both. */
#ifndef IO_SCENE_FILE_H
#define IO_SCENE_FILE_H

#include "base/error.h"
#include "scene/scene.h"

/* What the file does not set goes back to its default, but for the size and the samples. A refusal
 * leaves the scene as it was. `entry` may be NULL. The settings that had no effect are listed in
 * one warning in the log. */
bool scene_file_load(Scene *scene, const char *path, const char *entry, Error *error);

/* Whether the file is a PNG, by its name or its first bytes. */
bool scene_file_is_png(const char *path);

/* Whether the file would be read as a scene of ours in JSON. */
bool scene_file_is_json(const char *path);

/* Whether this name means another program's format that can be written: .kfr or .toml. */
bool scene_file_is_foreign(const char *path);

/* Whether the scene can be saved under this name. */
bool scene_file_check(const Scene *scene, const char *path, Error *error);

/* Whether the format has no automatic limit, so that saving needs the limit's actual value. */
bool scene_file_needs_limit(const Scene *scene, const char *path);

/* `limit` is used only if scene_file_needs_limit. */
bool scene_file_save(const Scene *scene, i64 limit, const char *path, Error *error);

#endif
