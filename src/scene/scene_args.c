#include "scene/scene_args.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "scene/options.h"
#include "scene/presets.h"

#include <stdlib.h>
#include <string.h>

static void add_quoted(Text *text, const char *value)
{
    bool plain = true;
    for (const char *at = value; *at; at++)
        plain = plain && (ascii_is_alnum(*at) || strchr("+-.,/_#^=", *at));
    if (plain) {
        text_add(text, "%s", value);
        return;
    }
    text_add(text, "'");
    for (const char *at = value; *at; at++) {
        if (*at == '\'')
            text_add(text, "'\"'\"'");
        else
            text_add(text, "%c", *at);
    }
    text_add(text, "'");
}

void scene_args_add(Text *text, const char *name, const char *value)
{
    text_add(text, "%s--%s%s", text->length > 0 ? " " : "", name, *value ? "=" : "");
    add_quoted(text, value);
}

void scene_args_print(Text *text, const Scene *scene)
{
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        Text value = {0};
        if (option_print(option, scene, &value) && !option_omits(option, &value)) {
            char *rest = value.chars;
            do
                scene_args_add(text, option->name, rest ? option_next_value(option, &rest) : "");
            while (rest);
        }
        text_free(&value);
    }
}

static bool starts_option(const char *text)
{
    return ascii_is_space(text[0]) && strncmp(text + 1, "--", 2) == 0;
}

/* Cuts the value out in place, without its quotes, and moves to the next option. */
static char *take_value(char **cursor)
{
    char *value = *cursor;
    char *written = value;
    char quote = 0;
    char *at = value;
    for (; *at && (quote || !starts_option(at)); at++) {
        if (quote ? *at == quote : *at == '\'' || *at == '"')
            quote = (char)(quote ? 0 : *at);
        else
            *written++ = *at;
    }
    *cursor = at + (*at != '\0');
    *written = '\0';
    return string_trim(value);
}

static const Option *find_option(const char *name)
{
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        if (option->prompt_name && ascii_case_equal(name, option->prompt_name))
            return option;
    }
    return option_find(SCENE_OPTIONS, name);
}

bool scene_args_apply_one(void *scene, const char *name, const char *value, Error *error)
{
    const Option *option = find_option(name);
    return option ? option_apply(option, scene, value, error)
                  : REFUSE(error, "'%s' is not an option; try center, zoom, c, limit or formula",
                           name);
}

bool scene_args_each(char *line, OptionVisitor *visit, void *context, Error *error)
{
    while (*line) {
        line += strspn(line, "-");
        char name[32];
        size_t length = strcspn(line, "=: \t\r\n");
        snprintf(name, sizeof name, "%.*s", (int)length, line);
        line += length;
        char *value = take_value(&line);
        line += strspn(line, " \t");
        if (!visit(context, name, value + (*value == '=' || *value == ':'), error))
            return false;
    }
    return true;
}

static bool is_another(void *wanted, const char *name, const char *value, Error *error)
{
    (void)value, (void)error;
    return find_option(name) != *(const Option **)wanted;
}

bool scene_args_have(const char *line, const char *option)
{
    char *copy = xstrdup(line);
    const Option *wanted = option_find(SCENE_OPTIONS, option);
    bool has = !scene_args_each(string_trim(copy), is_another, &wanted, NULL);
    free(copy);
    return has;
}

bool scene_args_apply(Scene *scene, const char *line, Error *error)
{
    char *copy = xstrdup(line);
    Scene changed;
    scene_init(&changed);
    scene_copy(&changed, scene);
    bool ok = scene_args_each(string_trim(copy), scene_args_apply_one, &changed, error);
    if (ok)
        scene_copy(scene, &changed);
    scene_destroy(&changed);
    free(copy);
    return ok;
}

bool preset_load(const char *presets, const char *name, Scene *scene, Error *error)
{
    int index = preset_find(presets, name, error);
    if (index < 0)
        return false;
    Text line = {0};
    preset_text(&line, presets, index);
    Scene loaded;
    scene_init(&loaded);
    loaded.width = scene->width;
    loaded.height = scene->height;
    loaded.samples = scene->samples;
    loaded.channel_bits = scene->channel_bits;
    bool ok = scene_args_apply(&loaded, line.chars, error);
    if (ok)
        scene_copy(scene, &loaded);
    scene_destroy(&loaded);
    text_free(&line);
    return ok;
}
