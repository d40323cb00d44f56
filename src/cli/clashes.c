#include "cli/clashes.h"

#include "base/disk.h"
#include "base/file.h"
#include "cli/settings.h"
#include "io/export.h"
#include "io/scene_file.h"

#include <sys/stat.h>

typedef struct {
    char option[40]; /* as the messages name it */
    const char *path;
} Argument;

static Argument argument_of(const Option *option, const char *path)
{
    Argument argument = {.path = path};
    if (option->letter)
        snprintf(argument.option, sizeof argument.option, "-%c", option->letter);
    else
        snprintf(argument.option, sizeof argument.option, "--%s", option->name);
    return argument;
}

/* NULL for standard output, as disk_same_file expects. */
static const char *destination(Argument output)
{
    return path_is_standard_output(output.path) ? NULL : output.path;
}

static bool is_regular(const char *path)
{
    struct stat file;
    return path && stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static bool check_outputs(Argument a, Argument b, Error *error)
{
    if (!destination(a) && !destination(b))
        return REFUSE(error, "%s and %s both go to standard output; give one of them a file",
                      a.option, b.option);
    return !disk_same_file(destination(a), destination(b)) ||
           REFUSE(error, "%s and %s name the same file; give each its own", a.option, b.option);
}

/* Our own formats may overwrite FILE, since they still hold all of the scene. */
static bool renews_file(const CliArgs *args, const char *output)
{
    const char *file = args->file;
    if (args->command != COMMAND_RENDER || !is_regular(file) || path_is_standard_output(output) ||
        !disk_same_file(file, output))
        return false;
    return output == args->output ? scene_file_is_png(file) && export_is_png(output)
                                  : output == args->saved_scene && scene_file_is_json(file) &&
                                        !scene_file_is_foreign(output);
}

static bool check_input(Argument input, Argument output, Error *error)
{
    return !is_regular(input.path) || !disk_same_file(input.path, destination(output)) ||
           REFUSE(error, "%s would replace %s, which is read for %s; give it another name",
                  output.option, input.path, input.option);
}

static bool check_inputs(const CliArgs *args, Argument output, Error *error)
{
    if (!check_input((Argument){"the scene", args->file}, output, error))
        return false;
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (int row = 0; OPTION_TABLES[table][row].name; row++) {
            const Option *option = &OPTION_TABLES[table][row];
            const char *text = args->given[table][row];
            if (text && option->type->reads_file && option->type->reads_file(text) &&
                !check_input(argument_of(option, text), output, error))
                return false;
        }
    }
    return true;
}

bool clashes_check(const CliArgs *args, Error *error)
{
    Argument outputs[MAX_OPTIONS];
    int count = 0;
    for (int row = 0; SETTINGS[row].name; row++) {
        const char *path = args->given[TABLE_SETTINGS][row];
        if (path && SETTINGS[row].type->writes_file)
            outputs[count++] = argument_of(&SETTINGS[row], path);
    }
    if (args->json)
        outputs[count++] = (Argument){"--json", "-"};
    for (int index = 0; index < count; index++) {
        Argument output = outputs[index];
        for (int other = 0; other < index; other++) {
            if (!check_outputs(outputs[other], output, error))
                return false;
        }
        if (!renews_file(args, output.path) && !check_inputs(args, output, error))
            return false;
    }
    return true;
}
