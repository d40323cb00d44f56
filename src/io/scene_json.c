#include "io/scene_json.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/memory.h"
#include "scene/options.h"
#include "scene/parse.h"
#include "scene/scene_diff.h"

#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_NAME "juliascope-scene"

/* JSON must be UTF-8, but a compiler takes any bytes in a comment. Those are taken for Latin-1. */
static json_t *kernel_string(const char *text)
{
    json_t *string = json_string(text);
    char *converted = string ? NULL : xmalloc(2 * strlen(text) + 1);
    if (!converted)
        return string;
    unsigned char *to = (unsigned char *)converted;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 0x80)
            *to++ = 0xc0 | *at >> 6;
        *to++ = *at >= 0x80 ? *at & 0xbf : *at;
    }
    string = json_stringn(converted, (size_t)(to - (unsigned char *)converted));
    free(converted);
    return string;
}

char *scene_json_print(const Scene *scene, const char *film, Error *error)
{
    json_t *object =
        json_pack("{sssiss*}", "format", FORMAT_NAME, "version", SCENE_VERSION, "film", film);
    bool ok = object != NULL;
    for (const Option *option = SCENE_OPTIONS; ok && option->name; option++) {
        Text value = {0};
        if (option_print_saved(option, scene, &value) && !option_omits(option, &value))
            ok = json_object_set_new(object, option->name,
                                     option->type->is_flag ? json_true()
                                                           : json_string(text_string(&value))) == 0;
        text_free(&value);
    }
    if (ok && scene->kernel)
        ok = json_object_set_new(object, "kernel", kernel_string(scene->kernel)) == 0;
    char *text =
        ok ? json_dumps(object, JSON_INDENT(2) | (scene->kernel ? JSON_ENSURE_ASCII : 0)) : NULL;
    json_decref(object);
    if (!text) {
        (void)OUT_OF_MEMORY(error);
    } else if (scene->kernel && strlen(text) >= MAX_TEXT_FILE_BYTES) {
        error_set(error, ERROR_INPUT,
                  "with its kernel the scene is over %d MB, and could not be opened again; shorten "
                  "the kernel",
                  MAX_TEXT_FILE_BYTES >> 20);
        free(text);
        return NULL;
    }
    return text;
}

bool scene_json_is_frame(const char *text, const char *film)
{
    json_t *object = json_loads(text, 0, NULL);
    const char *found = json_string_value(json_object_get(object, "film"));
    bool same = found && strcmp(found, film) == 0;
    json_decref(object);
    return same;
}

static size_t string_length(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return (size_t)(at - quote) + (*at != '\0');
}

/* Jansson would round a bare number to a double, and refuse 1e500. As a string it stays exact. */
static char *quote_numbers(const char *text)
{
    char *quoted = malloc(3 * strlen(text) + 1);
    char *to = quoted;
    while (quoted && *text) {
        bool number = ascii_is_digit(*text) || strchr("+-.", *text);
        size_t length = number         ? strspn(text, "0123456789+-.eE")
                        : *text == '"' ? string_length(text)
                                       : 1;
        *to = '"';
        memcpy(to + number, text, length);
        to += number + length;
        *to = '"';
        to += number;
        text += length;
    }
    if (quoted)
        *to = '\0';
    return quoted;
}

typedef struct {
    Import *import;
    const char *text;
    json_t *object;
} Document;

/* Jansson keeps no line numbers, so the key is looked for in the text. */
static bool blame_key(const Document *document, const char *key, Error *error)
{
    Text quoted = {0};
    text_add(&quoted, "\"%s\"", key);
    const char *position = strstr(document->text, text_string(&quoted));
    text_free(&quoted);
    return position
               ? LOCATE(error, "line %d: \"%.40s\"", string_line_of(document->text, position), key)
               : LOCATE(error, "\"%.40s\"", key);
}

static bool key_means(const char *key, const char *name)
{
    char plain[64];
    snprintf(plain, sizeof plain, "%s", key);
    char *text = string_trim(plain);
    for (char *gap = text; (gap = strpbrk(gap, "_ "));)
        *gap = '-';
    const Option *option = option_find(SCENE_OPTIONS, name);
    return parse_is_word(text, name) ||
           (option && option->spelling && parse_is_word(text, option->spelling));
}

/* Leaves `*key` NULL if the object lacks it. */
static bool find_key(const Document *document, const char *name, const char **key, Error *error)
{
    *key = NULL;
    for (void *at = json_object_iter(document->object); at;
         at = json_object_iter_next(document->object, at)) {
        const char *candidate = json_object_iter_key(at);
        if (!key_means(candidate, name))
            continue;
        if (*key) {
            (void)REFUSE(error, "given twice; keep one");
            return blame_key(document, candidate, error);
        }
        *key = candidate;
    }
    return true;
}

static bool check_version(const char *text, Error *error)
{
    int version = 0;
    if (!parse_int(&version, text, 1, INT_MAX, error))
        return REFUSE(error, "not a version; this release reads version %d", SCENE_VERSION);
    return version <= SCENE_VERSION ||
           REFUSE(error,
                  "the scene is of version %d, and this release reads up to version %d; get a "
                  "newer Juliascope",
                  version, SCENE_VERSION);
}

static bool check_format(const char *text, Error *error)
{
    return parse_is_word(text, FORMAT_NAME) ||
           REFUSE(error, "this is not a scene, whose format is \"" FORMAT_NAME "\"");
}

static bool check_key(const Document *document, const char *name,
                      bool (*check)(const char *, Error *), Error *error)
{
    const char *key = NULL;
    if (!find_key(document, name, &key, error))
        return false;
    if (!key)
        return true;
    const char *text = json_string_value(json_object_get(document->object, key));
    bool ok = check(text ? text : "", error) || blame_key(document, key, error);
    json_object_del(document->object, key);
    return ok;
}

static bool apply_flag(Scene *scene, const Option *option, const json_t *value, Error *error)
{
    static const char *const truths[] = {"false", "true", NULL};
    int set = json_is_true(value);
    const char *text = json_string_value(value);
    return (json_is_boolean(value) || parse_choice(&set, text ? text : "", truths, error)) &&
           (!set || option_parse(option, scene, "", error));
}

static bool apply_text(Scene *scene, const Option *option, char *text, Error *error)
{
    for (char *at = text; *at; at++)
        *at = ascii_to_lower(*at);
    return option_parse_saved(option, scene, string_trim(text), error);
}

static bool apply_one(Scene *scene, const Option *option, const json_t *value, Error *error)
{
    const char *first = json_string_value(json_array_get(value, 0));
    const char *second = json_string_value(json_array_get(value, 1));
    const char *separator = option->type->separator;
    Text text = {0};
    if (json_is_string(value))
        text_add(&text, "%s", json_string_value(value));
    else if (first && second && json_array_size(value) == 2)
        text_add(&text, "%s%s%s", first, separator ? separator : ",", second);
    else
        return REFUSE(error, "write the value as a string, as on the command line");
    bool ok = apply_text(scene, option, text.chars, error);
    text_free(&text);
    return ok;
}

static bool apply_list(Scene *scene, const Option *option, const json_t *list, Error *error)
{
    bool ok = true;
    for (size_t index = 0; ok && index < json_array_size(list); index++)
        ok = apply_one(scene, option, json_array_get(list, index), error);
    return ok;
}

static bool apply_value(Scene *scene, const Option *option, const json_t *value, Error *error)
{
    if (option->type->is_flag)
        return apply_flag(scene, option, value, error);
    if (option->type->repeats && json_is_array(value))
        return apply_list(scene, option, value, error);
    return apply_one(scene, option, value, error);
}

/* Removes its key from the object, so that the unknown ones are left. */
static bool read_option(const Document *document, const Option *option, Error *error)
{
    const char *key = NULL;
    if (!find_key(document, option->name, &key, error))
        return false;
    if (!key)
        return true;
    bool ok = apply_value(document->import->scene, option, json_object_get(document->object, key),
                          error) ||
              blame_key(document, key, error);
    json_object_del(document->object, key);
    return ok;
}

/* Reads the option that this one excludes, and refuses if both hold. */
static bool check_exclusion(const Document *document, const Option *option, Error *error)
{
    const Option *other = option_find(SCENE_OPTIONS, option->excludes);
    const char *key = NULL;
    if (!find_key(document, option->name, &key, error) || !read_option(document, other, error))
        return false;
    Text value = {0};
    bool both = key && option_print(other, document->import->scene, &value);
    text_free(&value);
    if (!both)
        return true;
    (void)REFUSE(error, "\"%s\" is a different set; keep one", other->name);
    return blame_key(document, key, error);
}

/* The set comes first, since the default view depends on it. */
static bool read_set(const Document *document, Error *error)
{
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        if (option->excludes && !check_exclusion(document, option, error))
            return false;
        if ((option->invalidates & CHANGE_SET) && !read_option(document, option, error))
            return false;
    }
    Formula quadratic = formula_of_power(2);
    scene_suit_formula(document->import->scene, &quadratic);
    view_go_home(&document->import->scene->view);
    return true;
}

static bool read_kernel(const Document *document, Error *error)
{
    const char *key = NULL;
    if (!find_key(document, "kernel", &key, error))
        return false;
    if (!key)
        return true;
    const char *text = json_string_value(json_object_get(document->object, key));
    if (!text) {
        (void)REFUSE(error, "write the kernel's text as one string");
        return blame_key(document, key, error);
    }
    scene_set_kernel(document->import->scene, text);
    json_object_del(document->object, key);
    return true;
}

static bool read_document(const Document *document, Error *error)
{
    json_t *object = document->object;
    if (!check_key(document, "format", check_format, error) ||
        !check_key(document, "version", check_version, error))
        return false;
    size_t settings = json_object_size(object);
    if (!read_set(document, error))
        return false;
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        if (!read_option(document, option, error))
            return false;
    }
    if (json_object_size(object) == settings)
        return REFUSE(error, "this is not a scene: it has no key such as \"center\" or \"zoom\"");
    if (!read_kernel(document, error))
        return false;
    json_object_del(object, "film");
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        import_ignore(document->import, json_object_iter_key(at));
    return true;
}

bool scene_json_read(Import *import, char *text, Error *error)
{
    char *quoted = quote_numbers(text);
    if (!quoted)
        return OUT_OF_MEMORY(error);
    json_error_t cause;
    Document document = {import, text, json_loads(quoted, JSON_REJECT_DUPLICATES, &cause)};
    free(quoted);
    if (!document.object)
        return REFUSE(error, "line %d: %s; mend the JSON there", cause.line, cause.text);
    bool ok = read_document(&document, error);
    json_decref(document.object);
    return ok;
}
