#include "cli/lab/lesson.h"

#include "base/assets.h"
#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/util.h"
#include "cli/lab/profile_report.h"
#include "device/lab/user_source.h"
#include "io/image_writer.h"
#include "io/kernel_file.h"
#include "render/offline.h"
#include "scene/parse.h"
#include "scene/presets.h"

#include <sys/stat.h>

#define LESSONS "lessons.txt"

/* An answer may take this many times as long as ours. */
static const double MAX_RATIO = 1.5;

typedef struct {
    int number;
    Preset entry;
    Scene scene;
    char path[32];
} Lesson;

typedef struct {
    unsigned char (*pixels)[4];
    KernelProfile profile;
} Attempt;

static void list_lessons(void)
{
    Preset entry;
    for (int index = 0; preset_at(LESSONS, index, &entry); index++)
        printf("%2d  %s\n", index + 1, entry.caption);
    printf("\n`juliascope lesson 1` writes lesson-1.cu. Do its task, and give the same command to "
           "check it.\n");
}

/* A lesson's file has both versions, in the branches of #if SOLUTION. */
static void add_version(Text *text, const Lesson *lesson, bool solution)
{
    char name[64];
    snprintf(name, sizeof name, "lessons/%s.cu", lesson->entry.name);
    text_add(text, "// Lesson %d: %s. Check it with `juliascope lesson %d`.\n//\n", lesson->number,
             lesson->entry.caption, lesson->number);
    const char *rest = asset_find(name)->data;
    bool is_kept = true;
    for (PlanText line; source_next_line(&rest, &line);) {
        if (strncmp(line.chars, "#include", 8) == 0)
            text_add(text, "%s", (const char *)asset_find("lessons/common.cu")->data);
        else if (*line.chars == '#')
            is_kept = strncmp(line.chars, "#endif", 6) == 0 || solution == (line.chars[1] == 'i');
        else if (is_kept)
            text_add(text, "%.*s\n", line.length, line.chars);
    }
}

/* The word is a number, or a name that has one, as lesson-3.cu. */
static bool find_lesson(Lesson *lesson, const char *word, Error *error)
{
    const char *digits = word + strcspn(word, "0123456789");
    lesson->number = (int)fmin(strtod(digits, NULL), 1000);
    if (lesson->number < 1 || !preset_at(LESSONS, lesson->number - 1, &lesson->entry))
        return REFUSE(error, "there is no lesson '%.40s'; `juliascope lesson` lists their numbers",
                      word);
    snprintf(lesson->path, sizeof lesson->path, "lesson-%d.cu", lesson->number);
    Text size = {0};
    preset_text(&size, LESSONS, lesson->number - 1);
    bool ok = option_apply(option_find(SCENE_OPTIONS, "size"), &lesson->scene,
                           string_trim(size.chars), error);
    text_free(&size);
    return ok;
}

static bool write_version(const Lesson *lesson, const char *path, bool solution, Error *error)
{
    Text text = {0};
    add_version(&text, lesson, solution);
    bool ok = file_write(path, text.chars, text.length, error);
    text_free(&text);
    return ok;
}

static const char NEEDS_CARD[] =
    "the lessons need an NVIDIA card and NVRTC; `juliascope doctor` says what is missing. With no "
    "card, `juliascope kernel -o my.cu` writes a function that OpenCL runs";

static bool begin(const Lesson *lesson, Error *error)
{
    if (!write_version(lesson, lesson->path, false, error))
        return false;
    printf("Lesson %d: %s. The task is at the top of %s.\n\n"
           "  juliascope lesson %d                  checks your answer\n"
           "  juliascope --kernel %s --size %dx%d    shows it each time you save\n"
           "  juliascope lesson %d --solution       prints ours\n",
           lesson->number, lesson->entry.caption, lesson->path, lesson->number, lesson->path,
           lesson->scene.width / 2, lesson->scene.height / 2, lesson->number);
    Error cause;
    if (!device_check_user_kernels((DeviceChoice){.kind = DEVICE_CUDA}, &cause))
        log_message(LOG_WARNING, "%s", NEEDS_CARD);
    return true;
}

static size_t pixel_count(const Scene *scene)
{
    return (size_t)scene->width * (size_t)scene->height;
}

static bool attempt_run(Attempt *attempt, const Scene *scene, Renderer *renderer, WorkerLink *link,
                        unsigned wants, Error *error)
{
    OfflineRenderer offline = offline_renderer(renderer, NULL);
    const void *pixels = NULL;
    attempt->pixels = malloc(pixel_count(scene) * sizeof *attempt->pixels);
    if (!attempt->pixels)
        return OUT_OF_MEMORY(error);
    renderer_start(renderer, scene, (RenderOptions){0});
    if (!offline_draw(&offline, region_whole(scene, 1), 8, error) ||
        !offline_read_pixels(&offline, &pixels, error))
        return false;
    memcpy(attempt->pixels, pixels, pixel_count(scene) * sizeof *attempt->pixels);
    RenderStatus status = renderer_status(renderer);
    return kernel_profile_measure(&attempt->profile, link, scene, status.device, status.limit,
                                  wants, error);
}

/* Paints the wrong ones magenta, over a dim copy of the right picture. Returns how many they are.
 */
static int mark_wrong_pixels(Attempt *theirs, const Attempt *ours, const Scene *scene)
{
    static const unsigned char magenta[4] = {255, 0, 255, 255};
    int wrong = 0;
    for (int pixel = 0; pixel < scene->width * scene->height; pixel++) {
        unsigned char *got = theirs->pixels[pixel];
        const unsigned char *right = ours->pixels[pixel];
        bool is_wrong = memcmp(got, right, 3) != 0;
        bool is_black = got[0] + got[1] + got[2] == 0;
        if (is_wrong && wrong++ == 0)
            printf("The pixel at x = %d, y = %d is (%d, %d, %d), and should be (%d, %d, %d).%s\n",
                   pixel % scene->width, pixel / scene->width, got[0], got[1], got[2], right[0],
                   right[1], right[2], is_black ? " Did any thread write it?" : "");
        for (int channel = 0; channel < 3; channel++)
            got[channel] = is_wrong ? (unsigned char)((right[channel] + 2 * magenta[channel]) / 3)
                                    : right[1] / 2;
    }
    return wrong;
}

static bool judge(const Lesson *lesson, Attempt *theirs, const Attempt *ours, Error *error)
{
    const Scene *scene = &lesson->scene;
    char picture[48];
    snprintf(picture, sizeof picture, "lesson-%d-wrong.png", lesson->number);
    int wrong = mark_wrong_pixels(theirs, ours, scene);
    fflush(stdout);
    if (wrong > 0)
        return png_save(picture, &(ImageFormat){scene->width, scene->height, 8, .threads = 1},
                        theirs->pixels, error) &&
               FAIL(error, "not yet: %d of %zu pixels are wrong; %s shows them in magenta", wrong,
                    pixel_count(scene), picture);
    remove(picture);
    double ratio = theirs->profile.summary.seconds / ours->profile.summary.seconds;
    profile_print_launches(&theirs->profile);
    printf("Yours takes %.3f ms, and par is %.3f ms: %.2f times par.\n",
           theirs->profile.summary.seconds * 1e3, ours->profile.summary.seconds * 1e3, ratio);
    fflush(stdout);
    if (ratio > MAX_RATIO)
        return FAIL(error,
                    "not yet: every pixel is right, but it must take at most %.1f times par; "
                    "`juliascope bench --kernel %s "
                    "--size %dx%d` shows each line's executions and live lanes",
                    MAX_RATIO, lesson->path, scene->width, scene->height);
    Preset next;
    if (preset_at(LESSONS, lesson->number, &next))
        printf("Passed. Next: `juliascope lesson %d`, %s.\n", lesson->number + 1, next.caption);
    else
        printf("Passed, and that was the last. `juliascope kernel --standalone --kernel %s -o "
               "main.cu` makes a program of it.\n",
               lesson->path);
    return true;
}

/* It comes before the run, since it explains most faults. */
static bool print_threads(const Scene *scene, Error *error)
{
    if (!user_source_is_whole(scene->kernel))
        return true;
    LaunchPlan *plan = xmalloc(sizeof *plan);
    bool ok = kernel_plan(plan, scene, error);
    for (int index = 0; ok && index < plan->launch_count; index++) {
        const unsigned *grid = plan->launches[index].grid, *block = plan->launches[index].block;
        printf(
            "For %dx%d pixels, %s gets %ux%u blocks of %ux%u threads: %.0fx%.0f threads in all.\n",
            scene->width, scene->height, plan->launches[index].kernel, grid[0], grid[1], block[0],
            block[1], (double)grid[0] * block[0], (double)grid[1] * block[1]);
    }
    fflush(stdout);
    free(plan);
    return ok;
}

static bool check(Lesson *lesson, DeviceChoice device, Error *error)
{
    Scene *scene = &lesson->scene;
    device.kind = DEVICE_CUDA;
    if (!device_check_user_kernels(device, error))
        return FAIL(error, "%s", NEEDS_CARD);
    Renderer *renderer = renderer_open((RendererConfig){.device = device}, error);
    WorkerLink link = {0};
    Attempt attempts[2] = {{0}};
    Text solution = {0};
    add_version(&solution, lesson, true);
    bool ok = renderer && kernel_file_load(scene, lesson->path, error) &&
              print_threads(scene, error) &&
              attempt_run(&attempts[0], scene, renderer, &link, WANT_TIMES, error);
    scene_set_kernel(scene, solution.chars);
    ok = ok && attempt_run(&attempts[1], scene, renderer, &link, WANT_TIMES, error) &&
         judge(lesson, &attempts[0], &attempts[1], error);
    for (int index = 0; index < LENGTH(attempts); index++) {
        free(attempts[index].pixels);
        kernel_profile_destroy(&attempts[index].profile);
    }
    text_free(&solution);
    worker_link_close(&link);
    renderer_close(renderer);
    return ok;
}

bool command_lesson(const CliArgs *args, Error *error)
{
    if (!args->lesson) {
        if (!args->solution)
            list_lessons();
        return !args->solution ||
               REFUSE(error, "say which lesson's, as in `juliascope lesson 1 --solution`");
    }
    Lesson lesson;
    scene_init(&lesson.scene);
    struct stat file;
    bool ok = find_lesson(&lesson, args->lesson, error) &&
              (args->solution                  ? write_version(&lesson, "-", true, error)
               : stat(lesson.path, &file) != 0 ? begin(&lesson, error)
                                               : check(&lesson, args->device, error));
    scene_destroy(&lesson.scene);
    return ok;
}
