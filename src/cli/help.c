#include "cli/help.h"

#include "cli/settings.h"
#include "scene/option_help.h"
#include "scene/options.h"

#include <string.h>

/* The heading is left out if the command takes none of them. */
static void print_options(const char *heading, const Option *table, Command command)
{
    for (const Option *option = table; option->name; option++) {
        if (!command_takes(command, option))
            continue;
        Text usage = {0};
        Text help = {0};
        option_add_usage(&usage, option);
        option_add_help(&help, option);
        printf("%s  %-27s %s\n", heading, text_string(&usage), text_string(&help));
        heading = "";
        text_free(&usage);
        text_free(&help);
    }
}

static void print_usage(Command command)
{
    const CommandInfo *info = &COMMANDS[command];
    char form[64];
    snprintf(form, sizeof form, "%s%s%s", info->name, *info->name ? " " : "", info->usage);
    printf("  juliascope %-37s %s\n", form, info->purpose);
}

static void print_formula_names(void)
{
    const int width = 80;
    int column = printf("\nNamed formulas:");
    NamedFormula named;
    for (int index = 0; named_formula_at(formula_list(), index, &named); index++) {
        if (column > width)
            column = printf("\n ");
        column += printf(" %.*s%s", (int)strlen(named.name) - named.has_power, named.name,
                         named.has_power ? "N" : "");
    }
    printf("\n");
}

void help_print(Command command)
{
    printf("Juliascope draws Julia sets and the Mandelbrot set, on a GPU or the CPU.\n\nUsage:\n");
    for (int other = 0; other < COMMAND_COUNT; other++) {
        if (command == COMMAND_VIEW || other == (int)command)
            print_usage((Command)other);
    }
    print_options("\nWhat to draw:\n", SCENE_OPTIONS, command);
    if (command == COMMAND_BENCH)
        printf("\nThese replace each scene's own. Here --size is at most %d a side.\n",
               MAX_BENCH_SIDE);
    if (COMMANDS[command].takes_scene)
        printf("\nFILE is a scene (.json), a PNG that carries one, or a .kfr, .toml, .par, .frm or "
               ".xpf.\n"
               "An option overrides it.\n");
    if (COMMANDS[command].takes_scene)
        print_formula_names();
    print_options("\nOptions:\n", SETTINGS, command);
    printf("\nExit status: 0 done, 1 the work failed, 2 bad usage or input.\n");
}
