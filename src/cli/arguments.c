#include "cli/arguments.h"

#include "cli/settings.h"
#include "scene/catalogue.h"
#include "scene/options.h"

#include <getopt.h>
#include <string.h>

enum {
    MOST_OPTIONS = 64,
    OPERAND = 1, /* what getopt returns for a word that is no option */
    FIRST_SETTING = 0x100,
    FIRST_SCENE_OPTION = 0x200,
};

typedef struct {
    struct option longs[MOST_OPTIONS + 1];
    const char *scene_texts[MOST_OPTIONS]; /* by place in SCENE_OPTIONS; the last one given holds */
} Parser;

static void list_options(Parser *parser)
{
    struct option *next = parser->longs;
    for (int place = 0; SETTINGS[place].name; place++)
        *next++ = (struct option){SETTINGS[place].name, SETTINGS[place].argument != NULL, NULL,
                                  FIRST_SETTING + place};
    for (int place = 0; SCENE_OPTIONS[place].name; place++)
        *next++ = (struct option){SCENE_OPTIONS[place].name, SCENE_OPTIONS[place].argument != NULL,
                                  NULL, FIRST_SCENE_OPTION + place};
}

static bool refuse_here(const Request *request, const char *name, Error *error)
{
    const char *command = COMMANDS[request->command].name;
    return REFUSE(error, "--%s is not an option of %s; see `juliascope %s%s--help`", name,
                  *command ? command : "the viewer", command, *command ? " " : "");
}

static bool take_setting(Request *request, const Setting *setting, const char *text, Error *error)
{
    if (!(setting->commands & FOR(request->command)))
        return refuse_here(request, setting->name, error);
    if (setting->parse(request, text, error))
        return true;
    option_blame(error, setting->name, text);
    return false;
}

static bool take_operand(Request *request, const char *word, Error *error)
{
    if (request->file || !COMMANDS[request->command].takes_scene)
        return REFUSE(error, "unexpected '%.80s'; put quotes round a value that has spaces", word);
    request->file = word;
    return true;
}

static bool take_option(Request *request, Parser *parser, int code, const char *word, Error *error)
{
    const char *text = optarg ? optarg : "";
    if (code == OPERAND)
        return take_operand(request, text, error);
    if (code == ':')
        return REFUSE(error, "%.80s needs a value; see --help", word);
    if (code >= FIRST_SCENE_OPTION) {
        const SceneOption *option = &SCENE_OPTIONS[code - FIRST_SCENE_OPTION];
        if (!COMMANDS[request->command].takes_scene)
            return refuse_here(request, option->name, error);
        /* Checked now, so that a bad value is refused even if a later one replaces it. */
        parser->scene_texts[code - FIRST_SCENE_OPTION] = text;
        return option_apply(option, &request->scene, text, error);
    }
    for (int place = 0; SETTINGS[place].name; place++) {
        if (code == FIRST_SETTING + place || code == SETTINGS[place].letter)
            return take_setting(request, &SETTINGS[place], text, error);
    }
    return REFUSE(error, "unknown option '%.80s'; see --help", word);
}

static bool is_given(const Parser *parser, const char *name)
{
    return parser->scene_texts[option_find(name) - SCENE_OPTIONS] != NULL;
}

/* Defaults come first, then the file or the gallery's view, then the options. */
static bool build_scene(Request *request, const Parser *parser, Error *error)
{
    Scene *scene = &request->scene;
    scene_clear(scene);
    scene_init(scene);
    if (request->command == COMMAND_VIEW) {
        scene->width = 1280;
        scene->height = 720;
        scene->samples = 8;
    }
    if (is_given(parser, "julia") && is_given(parser, "mandelbrot"))
        return REFUSE(error, "--julia and --mandelbrot are different sets; give one");
    scene->view.julia = !is_given(parser, "mandelbrot");
    view_go_home(&scene->view);
    if (request->file)
        return REFUSE(error, "'%.80s' is not a command; see --help", request->file);
    if (request->gallery && !catalogue_load(GALLERY, request->gallery, scene, error)) {
        option_blame(error, "gallery", request->gallery);
        return false;
    }
    for (int place = 0; SCENE_OPTIONS[place].name; place++) {
        const char *text = parser->scene_texts[place];
        if (text && !option_apply(&SCENE_OPTIONS[place], scene, text, error))
            return false;
    }
    return true;
}

bool request_parse(Request *request, int argc, char **argv, Error *error)
{
    *request = (Request){.run_seconds = 0.25};
    scene_init(&request->scene);
    for (int command = COMMAND_RENDER; argc > 1 && command < COMMAND_COUNT; command++) {
        if (strcmp(argv[1], COMMANDS[command].name) == 0)
            request->command = (Command)command;
    }
    if (request->command != COMMAND_VIEW) {
        argc--;
        argv++;
    }
    Parser parser = {0};
    list_options(&parser);
    optind = 0;
    for (int code, word = 1; (code = getopt_long(argc, argv, "-:o:h", parser.longs, NULL)) != -1;
         word = optind) {
        if (!take_option(request, &parser, code, argv[word], error))
            return false;
    }
    for (int word = optind; word < argc; word++) {
        if (!take_operand(request, argv[word], error))
            return false;
    }
    return request->help || request->version || build_scene(request, &parser, error);
}

void request_clear(Request *request)
{
    scene_clear(&request->scene);
}
