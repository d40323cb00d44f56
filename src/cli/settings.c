#include "cli/settings.h"

#include "base/util.h"
#include "cli/lab/starter.h"
#include "io/image_writer.h"
#include "scene/option_types.h"
#include "scene/parse.h"
#include "scene/presets.h"
#include "video/encoder.h"
#include "video/film.h"

#include <string.h>

const CommandInfo COMMANDS[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {"", "[FILE] [options]", "Open the viewer; press h there for its keys", true},
    [COMMAND_RENDER] = {"render", "[FILE] [options] -o OUT.png", "Draw an image; needs no display",
                        true},
    [COMMAND_VIDEO] = {"video", "[FILE] [options] -o OUT.mp4", "Draw a film that zooms to the view",
                       true},
    [COMMAND_FIND] = {"find", "[FILE] [options]", "Print the options of the nearest minibrot",
                      true},
    [COMMAND_BENCH] = {"bench", "[--records [FILE...]] [options]", "Time the CPU against the GPU",
                       false},
    [COMMAND_DOCTOR] = {"doctor", "[--json]", "Check this machine, and say how to mend it", false},
    [COMMAND_LIST] = {"list", "[--json]", "Name the gallery's views, palettes and formulas", false},
    [COMMAND_KERNEL] = {"kernel", "[FILE] [options] -o OUT.cu",
                        "Write a CUDA kernel: a starter, or FILE's", false},
    [COMMAND_LESSON] = {"lesson", "[N]", "Learn CUDA: list the lessons, or begin or check one",
                        false},
};

bool command_takes(Command command, const Option *option)
{
    if (option->commands)
        return option->commands & FOR(command);
    return COMMANDS[command].takes_scene || (command == COMMAND_BENCH && option->varies_bench) ||
           (command == COMMAND_KERNEL && option_is_named(option, "size"));
}

/* I/N, where N is the int that follows I. 0 is another name for N, since job schedulers count from
 * either 0 or 1. */
static bool parse_shard(const Option *option, void *field, const char *text, Error *error)
{
    char number[16];
    size_t length = strcspn(text, "/");
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    int shard[2];
    if (!text[length] || length >= sizeof number ||
        !parse_int(&shard[1], text + length + 1, 1, (int)option->max, error) ||
        !parse_int(&shard[0], number, 0, shard[1], error))
        return REFUSE(error, "write I/N, such as 2/8, with I from 1 to N, and N up to %d",
                      (int)option->max);
    memcpy(field, shard, sizeof shard);
    return true;
}

static bool parse_device(const Option *option, void *field, const char *text, Error *error)
{
    const int max_index = 255;
    char name[16];
    size_t length = strcspn(text, ":");
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    int kind = 0;
    int index = 0;
    if (!parse_choice(&kind, name, option->choices, error) ||
        (text[length] &&
         (kind < DEVICE_CUDA || !parse_int(&index, text + length + 1, 0, max_index, error))))
        return REFUSE(error, "choose auto, cpu, cuda, opencl, or a card such as cuda:1");
    DeviceChoice *device = field;
    device->kind = (DeviceKind)kind;
    device->index = index;
    return true;
}

static const OptionType OPTION_SHARD = {.parse = parse_shard};
static const OptionType OPTION_DEVICE = {.parse = parse_device};

enum {
    VIEWER = FOR(COMMAND_VIEW),
    RENDER = FOR(COMMAND_RENDER),
    VIDEO = FOR(COMMAND_VIDEO),
    BENCH = FOR(COMMAND_BENCH),
    DRAWING = VIEWER | RENDER | VIDEO,
    LOADING = DRAWING | FOR(COMMAND_FIND),
    COMPUTING = DRAWING | BENCH,
};

#define OPTION_OWNER CliArgs

/* clang-format off */
const Option SETTINGS[] = {
    {"output", .letter = 'o', OUTPUT_FILE(output), .commands = RENDER | VIDEO | FOR(COMMAND_KERNEL),
     .argument = "FILE", .help = "Where the result goes; - is standard output"},

    {"counts", OUTPUT_FILE(counts), .commands = RENDER,
     .argument = "OUT.npy", .help = "The escape counts, with or without -o"},

    {"channels", OUTPUT_FILE(channels), .commands = RENDER,
     .argument = "OUT.npy", .help = "The count, angle, distance and more of each pixel"},

    {"batch", INPUT_FILE(batch), .commands = RENDER,
     .argument = "FILE", .help = "Draw once for each line, with its words added; - is standard input"},

    {"quality", INTEGER(quality, 1, MAX_QUALITY), .commands = RENDER | VIDEO,
     .argument = "Q", .help = "Of a JPEG (default 92) or a film (80), from {min} to {max}"},

    {"codec", CHOICE(codec, CODEC_NAMES), .commands = VIDEO,
     .argument = "NAME", .help = "{choices}"},

    {"save-scene", OUTPUT_FILE(saved_scene), .commands = RENDER | FOR(COMMAND_FIND),
     .argument = "OUT.json|.kfr|.f3.toml", .help = "The scene, with or without -o"},

    {"poster-size", SIZE(poster_width, MAX_SIDE), .commands = VIEWER, .group = GROUP_EXPORT,
     .argument = "WxH", .help = "For the x key (default: four times the window)"},

    {"seconds", REAL(seconds, 0.001, 100000), .scale = SCALE_LOG, .initial = "10", .slider = {1, 600},
     .commands = VIEWER | VIDEO, .group = GROUP_EXPORT,
     .argument = "S", .help = "The film's length (default {default})"},

    {"fps", REAL(fps, 1, 240), .initial = "30", .slider = {10, 120}, .commands = VIEWER | VIDEO, .group = GROUP_EXPORT,
     .argument = "N", .help = "Its frames a second, up to {max} (default {default})"},

    {"hold", REAL(hold, 0, 100000), .commands = VIDEO,
     .argument = "S", .help = "Stay on the last scene for so much longer"},

    {"ease", CHOICE(ease, EASE_NAMES), .commands = VIDEO,
     .argument = "END", .help = "Where the pace changes gently: {choices}"},

    {"path", CHOICE(path, PATH_NAMES), .commands = VIDEO,
     .argument = "P", .help = "Of a Julia set's c: {choices}"},

    {"timeline", INPUT_FILE(timeline_path), .commands = VIEWER | VIDEO,
     .argument = "FILE", .help = "Key scenes for the film, with a line of options for each"},

    {"method", CHOICE(method, METHOD_NAMES), .commands = VIDEO,
     .argument = "M", .help = "auto, frames, or map for a zoom by exponential map"},

    {"shutter", REAL(shutter, 0, 1), .commands = VIDEO,
     .argument = "F", .help = "Motion blur, as a part of the time between frames; it takes a map"},

    {"from", INPUT_FILE(from), .commands = VIDEO,
     .argument = "FILE", .help = "Start at this scene's view, not at the whole set"},

    {"from-entry", NAME(from_entry, "an entry's name"), .commands = VIDEO,
     .argument = "NAME", .help = "Which entry of that, if it is a .par file"},

    {"frames", OUTPUT_FILE(frames), .commands = VIDEO,
     .argument = "FOLDER", .help = "Keep numbered PNGs there, and resume from them"},

    {"shard", OPTION_FIELD(OPTION_SHARD, int, shard), .max = MAX_FRAMES, .commands = VIDEO,
     .argument = "I/N", .help = "Draw only the I-th of N parts of the frames"},

    {"fraction", REAL(fraction, 0, 1), .initial = "1", .commands = FOR(COMMAND_FIND),
     .argument = "F", .help = "Stop this part of the way there, in log zoom (default {default})"},

    {"entry", NAME(entry, "an entry's name"), .commands = LOADING,
     .argument = "NAME", .help = "Which entry of a Fractint .par or .frm FILE"},

    {"resume", FLAG(resume), .commands = LOADING,
     .help = "Start from the view that the viewer showed last"},

    {"gallery", NAME(gallery, "a name from `juliascope list`"), .presets = GALLERY,
     .commands = LOADING,
     .argument = "NAME", .help = "Start from a view of `juliascope list`"},

    {"scene", NAME(bench_scene, "a scene's name"), .presets = BENCH_SCENES, .commands = BENCH,
     .argument = "NAME", .help = "Only this scene"},

    {"ladder", FLAG(ladder), .commands = BENCH,
     .help = "One image, from a scalar loop to the best GPU kernel"},

    {"svg", OUTPUT_FILE(svg), .commands = BENCH,
     .argument = "OUT.svg", .help = "The ladder, as a chart too"},

    {"records", FLAG(records), .commands = BENCH,
     .help = "Time whole frames of each FILE or folder, or of the deep scenes"},

    {"timeout", REAL(timeout, 0.001, 1e6), .scale = SCALE_LOG, .initial = "60", .commands = BENCH,
     .argument = "S", .help = "With --records, give up a frame after this (default {default})"},

    {"kernel", INPUT_FILE(kernel), .commands = COMPUTING | FOR(COMMAND_KERNEL),
     .argument = "FILE.cu", .help = "Draw with your own CUDA function; see `juliascope kernel`"},

    {"no-kernel", FLAG(no_kernel), .commands = LOADING,
     .help = "Draw FILE's formula, and not the kernel that it carries"},

    {"example", CHOICE(example, EXAMPLE_NAMES), .initial = "julia", .commands = FOR(COMMAND_KERNEL),
     .argument = "NAME", .help = "{choices}"},

    {"standalone", FLAG(standalone), .commands = FOR(COMMAND_KERNEL),
     .help = "Write it as a whole program, which nvcc builds"},

    {"ptx", FLAG(ptx), .commands = BENCH,
     .help = "With --kernel, print each line's PTX below it"},

    {"solution", FLAG(solution), .commands = FOR(COMMAND_LESSON),
     .help = "Print our answer"},

    {"run-seconds", REAL(run_seconds, 0.001, 1000), .scale = SCALE_LOG, .initial = "0.25",
     .commands = BENCH,
     .argument = "S", .help = "Slower runs are timed on every k-th row (default {default})"},

    {"json", FLAG(json), .commands = RENDER | BENCH | FOR(COMMAND_DOCTOR) | FOR(COMMAND_LIST),
     .help = "Print JSON"},

    {"device", OPTION_FIELD(OPTION_DEVICE, DeviceChoice, device), .choices = DEVICE_NAMES,
     .commands = COMPUTING, .group = GROUP_DEVICE,
     .argument = "D", .help = "auto, cpu, cuda[:N] or opencl[:N]; only auto falls back"},

    {"threads", INTEGER(device.threads, 1, MAX_THREADS), .scale = SCALE_LOG,
     .commands = COMPUTING, .group = GROUP_DEVICE,
     .argument = "N", .help = "For the CPU (default: one for each processor)"},

    {"simd", ENUM_CHOICE(device.simd, SIMD_NAMES), .commands = COMPUTING, .group = GROUP_DEVICE,
     .argument = "LEVEL", .help = "For the CPU: {choices}"},

    {"text-scale", REAL(text_scale, 0.5, 4), .commands = VIEWER,
     .argument = "S", .help = "From {min} to {max} (default: as the desktop's text)"},

    {"help", .letter = 'h', FLAG(help), .commands = EVERY_COMMAND, .help = "Print this help"},

    {"version", FLAG(version), .commands = EVERY_COMMAND, .help = "Print the version"},

    {0},
};
/* clang-format on */
_Static_assert(LENGTH(SETTINGS) <= MAX_OPTIONS, "raise MAX_OPTIONS");

const Option *const OPTION_TABLES[TABLE_COUNT] = {
    [TABLE_SCENE] = SCENE_OPTIONS, [TABLE_SETTINGS] = SETTINGS};
