#include "cli/arguments.h"

#include "base/log.h"
#include "base/memory.h"
#include "cli/clashes.h"
#include "cli/settings.h"
#include "deep/blank_julia.h"
#include "deep/start.h"
#include "io/kernel_file.h"
#include "io/last_view.h"
#include "io/scene_file.h"
#include "render/kernel_inputs.h"
#include "scene/options.h"
#include "scene/presets.h"
#include "scene/scene_args.h"
#include "scene/scene_diff.h"
#include "video/timeline_file.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_OPENING_SIDE = 4096, /* of a window whose size comes from a file */
    OPERAND = 1,             /* what getopt returns for a word that is no option */
    FIRST_CODE = 0x100,      /* of the options that have no letter */
};

/* The tables, as getopt_long wants them. */
typedef struct {
    struct option longs[2 * TABLE_COUNT * MAX_OPTIONS]; /* a row has two names at most */
    Text letters;
} Syntax;

/* What getopt returns for this row. */
static int code_of(int table, int row)
{
    char letter = OPTION_TABLES[table][row].letter;
    return letter ? letter : FIRST_CODE + table * MAX_OPTIONS + row;
}

static void syntax_init(Syntax *syntax)
{
    *syntax = (Syntax){0};
    text_add(&syntax->letters, "-:"); /* return operands in order, and ':' for a missing value */
    struct option *next = syntax->longs;
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (int row = 0; OPTION_TABLES[table][row].name; row++) {
            const Option *option = &OPTION_TABLES[table][row];
            int argument = option->type->is_flag ? no_argument : required_argument;
            *next++ = (struct option){option->name, argument, NULL, code_of(table, row)};
            if (option->spelling)
                *next++ = (struct option){option->spelling, argument, NULL, code_of(table, row)};
            if (option->letter)
                text_add(&syntax->letters, "%c%s", option->letter, argument ? ":" : "");
        }
    }
}

static bool refuse_here(const CliArgs *args, const char *name, Error *error)
{
    const char *command = COMMANDS[args->command].name;
    return REFUSE(error, "--%s is not an option of %s; see `juliascope %s%s--help`", name,
                  *command ? command : "the viewer", command, *command ? " " : "");
}

/* A value is applied at once, so that a bad one is refused even if a later one replaces it. */
static bool take_value(CliArgs *args, int table, int row, const char *text, Error *error)
{
    const Option *option = &OPTION_TABLES[table][row];
    if (!command_takes(args->command, option))
        return refuse_here(args, option->name, error);
    args->given[table][row] = text;
    if (option->replaces)
        args->given[table][option_find(OPTION_TABLES[table], option->replaces) -
                           OPTION_TABLES[table]] = NULL;
    if (table == TABLE_SCENE && option->type->repeats) {
        Text *list = &args->lists[row];
        text_add(list, "%s%s", list->length > 0 ? option->type->separator : "", text);
        args->given[table][row] = text_string(list);
    }
    return option_apply(option, table == TABLE_SCENE ? (void *)&args->scene : args, text, error);
}

static bool take_operand(CliArgs *args, const char *word, Error *error)
{
    if (args->command != COMMAND_LESSON && string_ends_with(word, ".cu"))
        return REFUSE(error, "%.200s is a kernel, and no scene; put --kernel before it", word);
    if (args->command == COMMAND_BENCH) {
        size_t count = (size_t)++args->record_path_count;
        args->record_paths = xrealloc(args->record_paths, count * sizeof *args->record_paths);
        args->record_paths[count - 1] = word;
        return true;
    }
    if (args->command == COMMAND_LESSON && !args->lesson) {
        args->lesson = word;
        return true;
    }
    if (args->file || !(COMMANDS[args->command].takes_scene || args->command == COMMAND_KERNEL))
        return REFUSE(error, "unexpected '%.80s'; put quotes round a value that has spaces", word);
    bool takes_keys = args->command == COMMAND_VIEW || args->command == COMMAND_VIDEO;
    if (takes_keys && !args->timeline_path && string_ends_with(word, ".timeline"))
        args->timeline_path = word;
    else
        args->file = word;
    return true;
}

static bool take_option(CliArgs *args, int code, const char *word, Error *error)
{
    const char *text = optarg ? optarg : "";
    if (code == OPERAND)
        return take_operand(args, text, error);
    if (code == ':')
        return REFUSE(error, "%.80s needs a value; see --help", word);
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (int row = 0; OPTION_TABLES[table][row].name; row++) {
            if (code == code_of(table, row))
                return take_value(args, table, row, text, error);
        }
    }
    return REFUSE(error, "unknown option '%.80s'; see --help", word);
}

static bool take_words(CliArgs *args, int count, char **words, Error *error)
{
    Syntax syntax;
    syntax_init(&syntax);
    bool ok = true;
    optind = 0;
    for (int word = 1; ok; word = optind) {
        int code = getopt_long(count, words, syntax.letters.chars, syntax.longs, NULL);
        if (code == -1)
            break;
        ok = take_option(args, code, words[word], error);
    }
    for (int word = optind; ok && word < count; word++)
        ok = take_operand(args, words[word], error);
    text_free(&syntax.letters);
    return ok;
}

bool cli_args_has(const CliArgs *args, const char *name)
{
    for (int table = 0; table < TABLE_COUNT; table++) {
        const Option *option = option_find(OPTION_TABLES[table], name);
        if (option)
            return args->given[table][option - OPTION_TABLES[table]] != NULL;
    }
    return false;
}

bool cli_args_draw(const CliArgs *args)
{
    return args->output || args->counts || args->channels;
}

static bool load_start(CliArgs *args, Error *error)
{
    Scene *scene = &args->scene;
    const char *file = args->file;
    if ((file != NULL) + (args->gallery != NULL) + args->resume > 1)
        return REFUSE(error, "FILE, --gallery and --resume each say where to start; give one");
    if (args->entry && !file)
        return REFUSE(error, "--entry needs the .par file that it is in");
    if (file && !strpbrk(file, "./") && access(file, F_OK) != 0)
        return REFUSE(
            error, "'%.80s' is not a command or a file; a command comes first, see --help", file);
    if (file)
        return scene_file_load(scene, file, args->entry, error);
    if (args->resume)
        return last_view_load(scene, error);
    if (args->gallery && !preset_load(GALLERY, args->gallery, scene, error)) {
        option_blame(error, "gallery", args->gallery);
        return false;
    }
    return true;
}

static bool load_from(CliArgs *args, Error *error)
{
    if (!args->from)
        return !args->from_entry || REFUSE(error, "--from-entry needs --from and its .par file");
    Scene from;
    scene_init(&from);
    scene_copy(&from, &args->scene);
    bool ok =
        scene_file_load(&from, args->from, args->from_entry, error) || LOCATE(error, "--from");
    view_copy(&args->start, &from.view);
    scene_destroy(&from);
    return ok;
}

/* A poster is too large for a window. It opens in a smaller one of the same shape, and its size
 * becomes the default for posters. */
static void shrink_window(CliArgs *args)
{
    Scene *scene = &args->scene;
    if (int_max(scene->width, scene->height) <= MAX_OPENING_SIDE)
        return;
    if (args->poster_width == 0) {
        args->poster_width = scene->width;
        args->poster_height = scene->height;
    }
    double scale = fmin(1280.0 / scene->width, 720.0 / scene->height);
    scene_resize(scene, int_max((int)lround(scene->width * scale), 1),
                 int_max((int)lround(scene->height * scale), 1));
}

static bool apply_given(Scene *scene, const CliArgs *args, const Option *option, Error *error)
{
    const char *text = args->given[TABLE_SCENE][option - SCENE_OPTIONS];
    return !text || option_apply(option, scene, text, error);
}

bool cli_args_override(const CliArgs *args, Scene *scene, Error *error)
{
    Formula before = scene->view.formula;
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        if (!apply_given(scene, args, option, error))
            return false;
    }
    if (!cli_args_has(args, "escape-radius"))
        scene_suit_formula(scene, &before);
    return true;
}

/* Applies what must be known before a file is read: the set, whose default view this then frames,
 * and the options that a file's reader needs. */
static bool apply_early_options(CliArgs *args, Error *error)
{
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        if (option->excludes && cli_args_has(args, option->name) &&
            cli_args_has(args, option->excludes))
            return REFUSE(error, "--%s and --%s are different sets; give one", option->name,
                          option->excludes);
        bool early = option->before_file || (option->invalidates & CHANGE_SET);
        if (early && !apply_given(&args->scene, args, option, error))
            return false;
    }
    Scene *scene = &args->scene;
    if (!cli_args_has(args, "julia") && view_open_formula(&scene->view))
        scene->view.julia &= !cli_args_has(args, "mandelbrot");
    Formula quadratic = formula_of_power(2);
    scene_suit_formula(scene, &quadratic);
    view_go_home(&scene->view);
    if (!(args->file || args->gallery || args->resume || cli_args_has(args, "julia") ||
          cli_args_has(args, "center") || cli_args_has(args, "zoom") ||
          cli_args_has(args, "escape-radius")))
        view_avoid_blank_julia(&scene->view, scene->escape_radius);
    return true;
}

/* A name that the formula lacks is likely a slip. */
static bool check_formula(const CliArgs *args, Error *error)
{
    const View *view = &args->scene.view;
    const char *unused =
        cli_args_has(args, "param") && !args->kernel ? dynamics_unused_parameter(view) : NULL;
    return dynamics_check(view, error) &&
           (!unused || REFUSE(error,
                              "--param: the formula does not name '%s'; correct it, or drop "
                              "a file's parameters with --param none",
                              unused));
}

/* The options hold in every key scene. */
static bool load_timeline(CliArgs *args, Error *error)
{
    static const char *const of_flight[] = {"from",    "hold",  "ease", "path",
                                            "seconds", "layer", NULL};
    if (!args->timeline_path)
        return true;
    for (const char *const *name = of_flight; *name; name++) {
        if (cli_args_has(args, *name))
            return REFUSE(
                error,
                "--%s is not for a film of key scenes; each line of the timeline has its own",
                *name);
    }
    Timeline *timeline = &args->timeline;
    if (!timeline_load(timeline, args->timeline_path, &args->scene, error))
        return false;
    for (int key = 0; key < timeline->count; key++) {
        Scene *scene = &timeline->keys[key].scene;
        if (!cli_args_override(args, scene, error) || !dynamics_check(&scene->view, error))
            return LOCATE(error, "key scene %d", key + 1);
        if (scene->kernel && !args->scene.kernel && !args->no_kernel)
            return REFUSE(error,
                          "key scene %d is drawn by a CUDA kernel that its file carries; give that "
                          "file as --kernel, or --no-kernel to draw the formula",
                          key + 1);
        scene_set_kernel(scene, args->scene.kernel);
        scene->width = args->scene.width;
        scene->height = args->scene.height;
    }
    if (args->command == COMMAND_VIEW && !args->file && !args->gallery && !args->resume) {
        int samples = args->scene.samples;
        scene_copy(&args->scene, &timeline->keys->scene);
        args->scene.samples = samples;
    }
    return true;
}

/* Defaults come first, then the file or the gallery's view, then the options. */
static bool build_scene(CliArgs *args, Error *error)
{
    Scene *scene = &args->scene;
    scene_destroy(scene);
    scene_init(scene);
    if (args->command == COMMAND_VIEW)
        options_set_viewer_defaults(SCENE_OPTIONS, scene);
    if (!apply_early_options(args, error) || !load_start(args, error) ||
        !cli_args_override(args, scene, error) || !check_formula(args, error))
        return false;
    if (args->command == COMMAND_BENCH && int_max(scene->width, scene->height) > MAX_BENCH_SIDE)
        return REFUSE(error, "--size: bench draws the image whole, so at most %d a side",
                      MAX_BENCH_SIDE);
    if (args->command == COMMAND_VIEW && !cli_args_has(args, "size"))
        shrink_window(args);
    if (args->kernel && look_channels(&scene->look))
        log_message(LOG_WARNING, "your kernel gives no derivative, so this look is drawn "
                                 "by the count alone");
    return load_from(args, error);
}

static bool check_records(const CliArgs *args, Error *error)
{
    if (args->records)
        return !(args->ladder || args->kernel) ||
               REFUSE(error,
                      "--records goes with neither --ladder, --svg nor --kernel; leave it out");
    if (args->record_path_count > 0)
        return REFUSE(error, "unexpected '%.80s'; bench takes files only with --records",
                      args->record_paths[0]);
    return !cli_args_has(args, "timeout") || REFUSE(error, "--timeout needs --records");
}

static bool settle_device(CliArgs *args, Error *error)
{
    DeviceChoice *device = &args->device;
    if (args->kernel && device->kind == DEVICE_AUTO && args->command != COMMAND_KERNEL)
        device->kind = device_for_user_kernels();
    if (args->ptx && !args->kernel)
        return REFUSE(error, "--ptx needs --kernel");
    return !args->kernel || device->kind != DEVICE_CPU ||
           REFUSE(error,
                  "--kernel runs on CUDA or OpenCL; leave out --device, or give cuda or opencl");
}

/* A file may come from anyone, so the kernel in it runs only if --kernel names the file. */
static bool settle_kernel(CliArgs *args, Error *error)
{
    Scene *scene = &args->scene;
    if (args->kernel && args->no_kernel)
        return REFUSE(error, "--kernel and --no-kernel contradict each other; give one");
    if (args->kernel)
        return (kernel_file_load(scene, args->kernel, error) || LOCATE(error, "--kernel")) &&
               (!cli_args_has(args, "param") || kernel_check_parameters(scene, error) ||
                LOCATE(error, "--param"));
    if (args->no_kernel || !args->file)
        scene_set_kernel(scene, NULL);
    bool only_copies =
        args->command == COMMAND_KERNEL ||
        (args->saved_scene && !scene_file_is_foreign(args->saved_scene) && !cli_args_draw(args));
    const char *file = args->file;
    return !scene->kernel || only_copies ||
           REFUSE(error,
                  "%s is drawn by a CUDA kernel that it carries, which is never run unasked. Read "
                  "it with `juliascope kernel %s -o my.cu`; add `--kernel %s` to run it, or "
                  "--no-kernel to draw the formula instead",
                  file, file, file);
}

bool cli_args_parse(CliArgs *args, int argc, char **argv, Error *error)
{
    *args = (CliArgs){0};
    options_set_defaults(SETTINGS, args);
    view_init(&args->start);
    scene_init(&args->scene);
    for (int command = COMMAND_RENDER; argc > 1 && command < COMMAND_COUNT; command++) {
        if (strcmp(argv[1], COMMANDS[command].name) == 0)
            args->command = (Command)command;
    }
    if (args->command != COMMAND_VIEW) {
        argc--;
        argv++;
    }
    if (!take_words(args, argc, argv, error))
        return false;
    args->has_formula = cli_args_has(args, "formula");
    args->has_example = cli_args_has(args, "example");
    args->ladder |= args->svg != NULL;
    return args->help || args->version ||
           (check_records(args, error) && settle_device(args, error) && build_scene(args, error) &&
            clashes_check(args, error) && settle_kernel(args, error) && load_timeline(args, error));
}

void cli_args_destroy(CliArgs *args)
{
    scene_destroy(&args->scene);
    view_destroy(&args->start);
    timeline_destroy(&args->timeline);
    free(args->record_paths);
    for (int row = 0; row < MAX_OPTIONS; row++)
        text_free(&args->lists[row]);
}
