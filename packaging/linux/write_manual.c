/* Prints the man page, from the tables that also make --help. */
#include "cli/settings.h"
#include "scene/options.h"

#include <stdio.h>

/* A line of text that roff takes literally. */
static void print_line(const char *text)
{
    printf("\\&");
    for (; *text; text++) {
        if (*text == '-')
            printf("\\-");
        else if (*text == '\\')
            printf("\\e");
        else if (*text == '^')
            printf("\\(ha");
        else if (*text == '`')
            printf("\\(aq");
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_entry(const Text *term, const char *meaning)
{
    printf(".TP\n.B ");
    print_line(text_string(term));
    print_line(meaning);
}

static void print_option(char letter, const char *name, const char *argument, const char *help)
{
    Text term = {0};
    if (letter)
        text_add(&term, "-%c, ", letter);
    text_add(&term, "--%s%s%s", name, argument ? " " : "", argument ? argument : "");
    print_entry(&term, help);
    text_free(&term);
}

static void print_commands(void)
{
    for (int command = 0; command < COMMAND_COUNT; command++) {
        const CommandInfo *info = &COMMANDS[command];
        Text term = {0};
        text_add(&term, "juliascope %s%s%s", info->name, *info->name ? " " : "", info->usage);
        print_entry(&term, info->purpose);
        text_free(&term);
    }
}

static void print_takers(unsigned commands)
{
    Text names = {0};
    for (int command = 0; command < COMMAND_COUNT; command++) {
        if (commands & FOR(command))
            text_add_item(&names, command == COMMAND_VIEW ? "the viewer" : COMMANDS[command].name);
    }
    printf(".br\nFor %s.\n", text_string(&names));
    text_free(&names);
}

static void print_scene_options(void)
{
    unsigned usual = 0;
    for (int command = 0; command < COMMAND_COUNT; command++)
        usual |= COMMANDS[command].takes_scene ? FOR(command) : 0;
    printf("An option overrides FILE.\n");
    print_takers(usual);
    for (const SceneOption *option = SCENE_OPTIONS; option->name; option++) {
        unsigned takers = 0;
        for (int command = 0; command < COMMAND_COUNT; command++)
            takers |= command_takes((Command)command, option) ? FOR(command) : 0;
        print_option(0, option->name, option->argument, option->help);
        if (takers != usual)
            print_takers(takers);
    }
}

int main(void)
{
    printf(".TH JULIASCOPE 1 \"\" \"Juliascope " JULIASCOPE_VERSION "\"\n"
           ".SH NAME\n"
           "juliascope, juliascope\\-headless \\- draw Julia sets and the Mandelbrot set\n"
           ".SH SYNOPSIS\n");
    print_commands();
    printf(".SH DESCRIPTION\n"
           "Juliascope computes on a GPU or the CPU. In the viewer, drag to pan, turn the wheel\n"
           "to zoom, right\\-click for the menu, and press h for the keys.\n"
           ".B juliascope\\-headless\n"
           "has every command but the viewer, and needs no OpenGL.\n"
           ".SH WHAT TO DRAW\n");
    print_scene_options();
    printf(".SH OPTIONS\n");
    for (const Setting *setting = SETTINGS; setting->name; setting++) {
        print_option(setting->letter, setting->name, setting->argument, setting->help);
        if (~setting->commands & (FOR(COMMAND_COUNT) - 1))
            print_takers(setting->commands);
    }
    printf(".SH EXIT STATUS\n"
           "0 done, 1 the work failed, 2 bad usage or input.\n"
           ".SH SEE ALSO\n"
           "The manual is in share/doc/juliascope, under the installation's prefix.\n");
    return fflush(stdout) != 0;
}
