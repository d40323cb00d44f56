#include "cli/batch.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/system.h"
#include "cli/arguments.h"
#include "render/renderer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORDS = 1024, /* to a line */
};

/* Leaves the line empty at the end of the file. */
static bool read_line(FILE *file, Text *line, Error *error)
{
    char part[4096];
    text_free(line);
    while (!string_ends_with(text_string(line), "\n") && fgets(part, sizeof part, file)) {
        text_add(line, "%s", part);
        if (line->length > MAX_TEXT_FILE_BYTES)
            return REFUSE(error, "it is longer than %d MB", MAX_TEXT_FILE_BYTES >> 20);
    }
    return !ferror(file) || FAIL(error, "cannot read it: %s", strerror(errno));
}

/* In place. Either kind of quote keeps spaces within a word. Nothing is expanded. */
static bool split_words(char *at, char **words, int *count, Error *error)
{
    for (int taken = 0; *(at += strspn(at, " \t\r\n")); taken++) {
        if (taken == MAX_WORDS)
            return REFUSE(error, "it has more than %d words", MAX_WORDS);
        char *written = words[(*count)++] = at;
        char quote = 0;
        for (; *at && (quote || !ascii_is_space(*at)); at++) {
            if (quote ? *at == quote : *at == '\'' || *at == '"')
                quote = (char)(quote ? 0 : *at);
            else
                *written++ = *at;
        }
        if (quote)
            return REFUSE(error, "a quote is not closed");
        at += *at != '\0';
        *written = '\0';
    }
    return true;
}

static bool same_device(DeviceChoice a, DeviceChoice b)
{
    return a.kind == b.kind && a.index == b.index && a.threads == b.threads && a.simd == b.simd;
}

static bool run_words(const CliArgs *outer, int count, char **words, Renderer *renderer,
                      BatchRun *run, Error *error)
{
    CliArgs *args = xmalloc(sizeof *args);
    bool ok =
        cli_args_parse(args, count, words, error) &&
        ((same_device(args->device, outer->device) && args->batch == outer->batch) ||
         REFUSE(error, "the device and --batch are chosen on the command line, for all lines%s",
                args->kernel ? "; --kernel needs --device cuda or opencl there" : ""));
    args->renderer = renderer;
    ok = ok && run(args, error);
    fflush(stdout);
    cli_args_destroy(args);
    free(args);
    return ok;
}

bool batch_run(const CliArgs *args, int argc, char **argv, BatchRun *run, Error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    FILE *file = strcmp(args->batch, "-") == 0 ? stdin : fopen(args->batch, "rb");
    if (!file)
        return REFUSE(error, "--batch: cannot read %s: %s", args->batch, strerror(errno));
    Renderer *renderer = renderer_open((RendererConfig){.device = args->device}, error);
    char **words = xcalloc((size_t)argc + MAX_WORDS + 1, sizeof *words);
    Text line = {0};
    bool ok = renderer != NULL;
    for (int number = 1; ok && !feof(file); number++) {
        memcpy(words, argv, (size_t)argc * sizeof *words);
        int count = argc;
        ok =
            read_line(file, &line, error) && (!interrupt_requested() || FAIL(error, "interrupted"));
        if (ok && line.length > 0) {
            char *text =
                string_trim(line.chars + (strncmp(line.chars, byte_order_mark, 3) == 0 ? 3 : 0));
            ok = !*text || *text == '#' ||
                 (split_words(text, words, &count, error) &&
                  run_words(args, count, words, renderer, run, error));
        }
        ok = ok || LOCATE(error, "%s: line %d", args->batch, number);
    }
    text_free(&line);
    free(words);
    renderer_close(renderer);
    if (file != stdin)
        fclose(file);
    return ok;
}
