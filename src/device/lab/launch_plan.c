#include "device/lab/launch_plan.h"

#include "base/ascii.h"
#include "base/util.h"
#include "device/lab/user_source.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

enum {
    MAX_NESTING = 32,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_ROWS = 65535,
    MAX_SHARED_BYTES = 48 << 10,
    MAX_BUFFER_MB = 1024,
};

/* That of the book CUDA by Example. */
static const char USUAL_LAUNCH[] = "draw<<<dim3(width, height), 1>>>(pixels);";

static const struct {
    const char *name;
    int bytes;
} TYPES[] = {
    {"unsigned long long", 8},
    {"unsigned char", 1},
    {"unsigned int", 4},
    {"long long", 8},
    {"unsigned", 4},
    {"char", 1},
    {"int", 4},
    {"float", 4},
    {"double", 8},
    {"uchar4", 4},
    {"int2", 8},
    {"float2", 8},
    {"float4", 16},
    {"double2", 16},
    {"dim3", 12},
};

typedef struct {
    LaunchPlan *plan;
    const FrameInputs *inputs;
    const char *at;
    int nesting;
    bool varies; /* the statement has named something that changes from frame to frame */
    Error *error;
} Reader;

static PlanValue integer(double value)
{
    return (PlanValue){VALUE_INT, {value}};
}

static PlanValue pair(const double *parts)
{
    return (PlanValue){VALUE_FLOAT2, {parts[0], parts[1]}};
}

static bool take(Reader *reader, const char *token)
{
    reader->at += strspn(reader->at, " \t");
    size_t length = strlen(token);
    bool found = strncmp(reader->at, token, length) == 0 &&
                 !(ascii_is_alpha(*token) && user_source_word_length(reader->at + length) > 0);
    reader->at += found ? length : 0;
    return found;
}

static bool missing(const Reader *reader, const char *what)
{
    if (*reader->at && strchr("%?!&|", *reader->at))
        return REFUSE(reader->error,
                      "these lines have only + - * / and brackets; round up by (width + 15) / 16");
    int length = (int)fmin((double)strcspn(reader->at, "\r\n"), 24);
    return length > 0
               ? REFUSE(reader->error, "%s is missing before '%.*s'", what, length, reader->at)
               : REFUSE(reader->error, "%s is missing at the end of the line", what);
}

static bool expect(Reader *reader, const char *token)
{
    return take(reader, token) || missing(reader, token);
}

static bool take_name(Reader *reader, char *name)
{
    take(reader, "");
    int length = (int)user_source_word_length(reader->at);
    if (length == 0 || ascii_is_digit(*reader->at))
        return missing(reader, "a name");
    if (length > MAX_PLAN_NAME)
        return REFUSE(reader->error, "a name has at most %d letters", MAX_PLAN_NAME);
    snprintf(name, MAX_PLAN_NAME + 1, "%.*s", length, reader->at);
    reader->at += length;
    return true;
}

static int index_of(const LaunchPlan *plan, const char *name)
{
    int index = plan->name_count - 1;
    while (index >= 0 && strcmp(plan->names[index].name, name) != 0)
        index--;
    return index;
}

/* ---- Expressions ---- */

static bool read_sum(Reader *reader, PlanValue *value);

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it */
static bool read_integer(Reader *reader, double *number)
{
    PlanValue value;
    if (!read_sum(reader, &value))
        return false;
    *number = value.parts[0];
    return value.kind == VALUE_INT || REFUSE(reader->error, "a size must be an int");
}

static bool read_dim3(Reader *reader, PlanValue *value)
{
    *value = (PlanValue){VALUE_DIM3, {1, 1, 1}};
    bool ok = expect(reader, "(");
    for (int axis = 0; ok && axis < 3 && (axis == 0 || take(reader, ",")); axis++)
        ok = read_integer(reader, &value->parts[axis]);
    return ok && expect(reader, ")");
}

static int take_type(Reader *reader)
{
    int type = 0;
    while (type < LENGTH(TYPES) && !take(reader, TYPES[type].name))
        type++;
    return type < LENGTH(TYPES) ? TYPES[type].bytes : 0;
}

static bool read_named(Reader *reader, PlanValue *value)
{
    char name[MAX_PLAN_NAME + 1];
    if (!take_name(reader, name))
        return false;
    int index = index_of(reader->plan, name);
    if (index < 0)
        return REFUSE(
            reader->error,
            "no //: line above declares %s, and it is none of pixels, width, height, limit, "
            "origin, across, down, c, time, frame and pointer. These lines have no macros and no "
            "functions: write `//: int n = 16;`, and round up by (width + 15) / 16",
            name);
    reader->plan->names[index].is_used = true;
    reader->varies |= reader->plan->names[index].varies;
    *value = reader->plan->names[index].value;
    bool is_dim3 = value->kind == VALUE_DIM3;
    if (!(is_dim3 || value->kind == VALUE_FLOAT2) || !take(reader, "."))
        return true;
    int axis = take(reader, "x")              ? 0
               : take(reader, "y")            ? 1
               : is_dim3 && take(reader, "z") ? 2
                                              : -1;
    *value = (PlanValue){is_dim3 ? VALUE_INT : VALUE_FLOAT, {axis < 0 ? 0 : value->parts[axis]}};
    return axis >= 0 || missing(reader, "x or y");
}

static bool combine(Reader *reader, PlanValue *left, char operation, PlanValue right)
{
    if (left->kind > VALUE_FLOAT || right.kind > VALUE_FLOAT)
        return REFUSE(reader->error, "%c takes only ints and floats", operation);
    double a = left->parts[0], b = right.parts[0];
    double result = operation == '+'   ? a + b
                    : operation == '-' ? a - b
                    : operation == '*' ? a * b
                                       : a / b;
    *left = left->kind == VALUE_INT && right.kind == VALUE_INT ? integer(trunc(result))
                                                               : (PlanValue){VALUE_FLOAT, {result}};
    return fabs(result) <= (left->kind == VALUE_INT ? INT_MAX : 1e38) ||
           REFUSE(reader->error, "a number overflows, or is divided by 0");
}

static bool read_number(Reader *reader, PlanValue *value)
{
    const char *start = reader->at;
    double number = ascii_strtod(start, &reader->at);
    bool is_whole = (size_t)(reader->at - start) == strspn(start, "0123456789");
    if (reader->at == start)
        return missing(reader, "a number");
    reader->at += *reader->at && strchr("fFuU", *reader->at);
    *value = integer(0);
    return combine(reader, value, '+', (PlanValue){is_whole ? VALUE_INT : VALUE_FLOAT, {number}});
}

static bool read_operand(Reader *reader, PlanValue *value)
{
    if (take(reader, "("))
        return read_sum(reader, value) && expect(reader, ")");
    if (take(reader, "dim3"))
        return read_dim3(reader, value);
    if (take(reader, "sizeof")) {
        bool ok = expect(reader, "(");
        *value = integer(take_type(reader));
        return ok && (value->parts[0] > 0 || missing(reader, "a type such as float")) &&
               expect(reader, ")");
    }
    return ascii_is_digit(*reader->at) || *reader->at == '.' ? read_number(reader, value)
                                                             : read_named(reader, value);
}

static bool read_product(Reader *reader, PlanValue *value)
{
    char operation = 0;
    do {
        bool negative = take(reader, "-");
        PlanValue factor;
        if (!read_operand(reader, &factor) ||
            (negative && !combine(reader, &factor, '*', integer(-1))) ||
            (operation && !combine(reader, value, operation, factor)))
            return false;
        *value = operation ? *value : factor;
        operation = (char)(take(reader, "*") ? '*' : take(reader, "/") ? '/' : 0);
    } while (operation);
    return true;
}

static bool read_sum(Reader *reader, PlanValue *value)
{
    if (++reader->nesting > MAX_NESTING)
        return REFUSE(reader->error, "brackets nest at most %d deep", MAX_NESTING);
    bool ok = read_product(reader, value);
    while (ok && (take(reader, "+") || take(reader, "-"))) {
        char operation = reader->at[-1];
        PlanValue term;
        ok = read_product(reader, &term) && combine(reader, value, operation, term);
    }
    reader->nesting--;
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

/* ---- Statements ---- */

static bool add_buffer(Reader *reader, PlanValue *value, double bytes)
{
    LaunchPlan *plan = reader->plan;
    if (plan->buffer_count == MAX_BUFFERS)
        return REFUSE(reader->error, "a file has at most %d buffers beside the pixels",
                      MAX_BUFFERS - 1);
    if (bytes < 1 || bytes > MAX_BUFFER_MB << 20)
        return REFUSE(reader->error, "a buffer, as the pixels, has from 1 byte to %d MB",
                      MAX_BUFFER_MB);
    *value = (PlanValue){VALUE_BUFFER, {plan->buffer_count, bytes}};
    plan->buffer_bytes[plan->buffer_count++] = (size_t)bytes;
    return true;
}

static bool read_slider(Reader *reader, PlanName *declared)
{
    PlanValue numbers[3];
    for (int index = 0; index < 3; index++) {
        if (!expect(reader, index ? "," : "(") || !read_sum(reader, &numbers[index]) ||
            !combine(reader, &numbers[index], '+', integer(0)))
            return LOCATE(reader->error, "write slider(VALUE, MIN, MAX)");
    }
    int sliders = 0;
    for (int index = 0; index < reader->plan->name_count; index++)
        sliders += reader->plan->names[index].is_slider;
    if (sliders == MAX_SLIDERS || strlen(declared->name) > MAX_SLIDER_NAME ||
        !ascii_is_alpha(*declared->name))
        return REFUSE(
            reader->error,
            "a file has at most %d sliders, whose names start with a letter and have at most %d",
            MAX_SLIDERS, MAX_SLIDER_NAME);
    declared->is_slider = true;
    declared->value = numbers[0];
    declared->min = numbers[1].parts[0];
    declared->max = numbers[2].parts[0];
    const StillInputs *still = &reader->inputs->still;
    for (int index = 0; index < still->setting_count; index++) {
        if (ascii_case_equal(still->settings[index].name, declared->name))
            declared->value.parts[0] = still->settings[index].value;
    }
    declared->value.parts[0] = clamp(declared->value.parts[0], declared->min, declared->max);
    const double max = 1e6; /* of a scene's parameter */
    return expect(reader, ")") &&
           ((declared->min < declared->max && fmax(-declared->min, declared->max) <= max) ||
            REFUSE(reader->error,
                   "write slider(VALUE, MIN, MAX), with MIN below MAX, and both within a million"));
}

static bool has_type(const PlanName *declared, const char *type)
{
    return declared->type.length == (int)strlen(type) &&
           strncmp(declared->type.chars, type, strlen(type)) == 0;
}

static bool read_initial(Reader *reader, PlanName *declared, int element_bytes)
{
    PlanValue *value = &declared->value;
    if (take(reader, "[")) {
        double count = 0;
        return read_integer(reader, &count) && expect(reader, "]") &&
               (!reader->varies ||
                REFUSE(reader->error, "a buffer lasts from frame to frame, so its size cannot "
                                      "follow the time, the frame or the pointer")) &&
               add_buffer(reader, value, count * element_bytes);
    }
    if (has_type(declared, "dim3"))
        return read_dim3(reader, value);
    bool is_int = has_type(declared, "int");
    if (!is_int && !has_type(declared, "float"))
        return REFUSE(reader->error,
                      "declare an int, a float, a dim3, or a buffer such as `float sums[100];`");
    if (!expect(reader, "=") ||
        !(take(reader, "slider") ? read_slider(reader, declared) : read_sum(reader, value)) ||
        !combine(reader, value, '+', integer(0)))
        return false;
    *value = is_int ? integer(trunc(value->parts[0])) : (PlanValue){VALUE_FLOAT, {value->parts[0]}};
    return combine(reader, value, '+', integer(0));
}

static bool read_declaration(Reader *reader, const char *start, int element_bytes)
{
    LaunchPlan *plan = reader->plan;
    PlanName declared = {.type = {start, (int)(reader->at - start)}};
    if (!take_name(reader, declared.name))
        return false;
    if (index_of(plan, declared.name) >= 0)
        return REFUSE(reader->error, "%s is declared already", declared.name);
    if (plan->name_count == MAX_PLAN_NAMES)
        return REFUSE(reader->error, "there are more than %d names", MAX_PLAN_NAMES);
    reader->varies = false;
    if (!read_initial(reader, &declared, element_bytes) || !expect(reader, ";"))
        return false;
    declared.varies = reader->varies;
    declared.text = (PlanText){start, (int)(reader->at - start)};
    plan->names[plan->name_count++] = declared;
    return true;
}

static bool read_shape(Reader *reader, unsigned *shape)
{
    PlanValue value;
    if (!read_sum(reader, &value))
        return false;
    if (value.kind != VALUE_INT && value.kind != VALUE_DIM3)
        return REFUSE(reader->error, "a grid or a block is an int or a dim3");
    for (int axis = 0; axis < 3; axis++) {
        double side = axis > 0 && value.kind == VALUE_INT ? 1 : value.parts[axis];
        if (side < 1)
            return REFUSE(reader->error,
                          "a grid or a block has a side of %.0f; each must be at least 1", side);
        shape[axis] = (unsigned)side;
    }
    return true;
}

static bool read_configuration(Reader *reader, PlannedLaunch *launch)
{
    double shared_bytes = 0;
    if (!expect(reader, "<<<") || !read_shape(reader, launch->grid) || !expect(reader, ",") ||
        !read_shape(reader, launch->block) ||
        (take(reader, ",") && !read_integer(reader, &shared_bytes)) || !expect(reader, ">>>"))
        return false;
    double threads = (double)launch->block[0] * launch->block[1] * launch->block[2];
    if (threads > MAX_BLOCK_THREADS || launch->block[2] > MAX_BLOCK_DEPTH)
        return REFUSE(reader->error,
                      "the block has %.0f threads, and CUDA allows %d, with at most %d in z; in "
                      "<<< >>> the grid comes first",
                      threads, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH);
    if (launch->grid[1] > MAX_GRID_ROWS || launch->grid[2] > MAX_GRID_ROWS)
        return REFUSE(reader->error, "CUDA allows a grid at most %d blocks in y and in z",
                      MAX_GRID_ROWS);
    if (shared_bytes < 0 || shared_bytes > MAX_SHARED_BYTES)
        return REFUSE(reader->error, "a block has at most %d bytes of shared memory",
                      MAX_SHARED_BYTES);
    launch->shared_bytes = (unsigned)shared_bytes;
    return true;
}

static bool read_launch(Reader *reader, int line)
{
    LaunchPlan *plan = reader->plan;
    if (plan->launch_count == MAX_LAUNCHES)
        return REFUSE(reader->error, "a frame has at most %d launches", MAX_LAUNCHES);
    PlannedLaunch *launch = &plan->launches[plan->launch_count++];
    *launch = (PlannedLaunch){.line = line, .text.chars = reader->at};
    if (!take_name(reader, launch->kernel) || !read_configuration(reader, launch) ||
        !expect(reader, "("))
        return false;
    while (!take(reader, ")")) {
        if (launch->argument_count == MAX_ARGUMENTS)
            return REFUSE(reader->error, "a launch has at most %d arguments", MAX_ARGUMENTS);
        if ((launch->argument_count > 0 && !take(reader, ",") && !missing(reader, ", or )")) ||
            !read_sum(reader, &launch->arguments[launch->argument_count++]))
            return false;
    }
    bool ok = expect(reader, ";");
    launch->text.length = (int)(reader->at - launch->text.chars);
    return ok;
}

static bool read_statements(Reader *reader, int line)
{
    while (!take(reader, "//") && !strchr("\r\n", *reader->at)) {
        const char *start = reader->at;
        int element_bytes = take_type(reader);
        if (!(element_bytes ? read_declaration(reader, start, element_bytes)
                            : read_launch(reader, line)))
            return false;
    }
    return true;
}

static bool give_names(Reader *reader)
{
    const FrameInputs *inputs = reader->inputs;
    const StillInputs *still = &inputs->still;
    PlanName given[] = {
        {"pixels", .value = {0}},
        {"width", .value = integer(still->width)},
        {"height", .value = integer(still->height)},
        {"limit", .value = integer(still->limit)},
        {"origin", .value = pair(still->origin)},
        {"across", .value = pair(still->across)},
        {"down", .value = pair(still->down)},
        {"c", .value = pair(still->c)},
        {"time", .value = {VALUE_FLOAT, {inputs->time}}, .varies = true},
        {"frame", .value = integer(inputs->frame), .varies = true},
        {"pointer", .value = pair(inputs->pointer), .varies = true},
    };
    bool ok = add_buffer(reader, &given->value, 4.0 * still->width * still->height);
    memcpy(reader->plan->names, given, sizeof given);
    reader->plan->name_count = LENGTH(given);
    return ok;
}

bool launch_plan_read(LaunchPlan *plan, const char *source, const FrameInputs *inputs, Error *error)
{
    plan->buffer_count = plan->launch_count = 0;
    Reader reader = {plan, inputs, source, .error = error};
    if (!give_names(&reader))
        return false;
    for (int line = 1; *reader.at; line++) {
        if (take(&reader, "//:") && !read_statements(&reader, line))
            return LOCATE(error, "line %d", line);
        reader.at += strcspn(reader.at, "\r\n");
        reader.at += strncmp(reader.at, "\r\n", 2) == 0 ? 2 : *reader.at != '\0';
    }
    reader.at = USUAL_LAUNCH;
    return plan->launch_count > 0 || read_launch(&reader, 0);
}

bool launch_plan_uses(const LaunchPlan *plan, const char *name)
{
    int index = index_of(plan, name);
    return index >= 0 && plan->names[index].is_used;
}
