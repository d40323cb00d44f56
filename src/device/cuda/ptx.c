#include "device/cuda/ptx.h"

#include "device/cuda/nvrtc.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const PTX_SPACES[] = {"global", "const", "shared", "local"};

static const char BLANKS[] = " \t\n";
/* No card comes near these, and their products cannot overflow. */
static const long long MAX_BITS = 1 << 10, MAX_ELEMENTS = 1LL << 40;

bool ptx_same(PtxName a, PtxName b)
{
    return a.length == b.length && strncmp(a.chars, b.chars, (size_t)a.length) == 0;
}

bool ptx_starts(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0;
}

static long long size_at(const char *text, long long max, char **end)
{
    unsigned long long number = strtoull(text, end, 10);
    return number < (unsigned long long)max ? (long long)number : max;
}

static PtxName name_at(const char *text)
{
    text += strspn(text, BLANKS);
    return (PtxName){text, (int)strcspn(text, " \t\n[](),;+=")};
}

/* What the qualifiers of an instruction say, as in ld.global.v2.f32. */
typedef struct {
    PtxSpace space;
    int lanes, bits;
    bool parameter;
    const char *end;
} Qualifiers;

static void read_qualifier(const char *word, Qualifiers *qualifiers)
{
    for (int space = 0; space < SPACE_GENERIC; space++) {
        if (ptx_starts(word, PTX_SPACES[space]))
            qualifiers->space = (PtxSpace)space;
    }
    qualifiers->parameter |= ptx_starts(word, "param");
    const char *digits = word + strspn(word, "vbfsu");
    if (digits == word || strspn(digits, "0123456789") == 0)
        return;
    char *end = NULL;
    int number = (int)size_at(digits, MAX_BITS, &end);
    if (*word == 'v')
        qualifiers->lanes = number;
    else
        qualifiers->bits = ptx_starts(end, "x2") ? 2 * number : number;
}

static Qualifiers read_qualifiers(const char *text)
{
    Qualifiers qualifiers = {.space = SPACE_GENERIC, .lanes = 1};
    while (*text == '.') {
        read_qualifier(++text, &qualifiers);
        text += strcspn(text, ". \t");
        text += strspn(text, " \t0123456789"); /* .align has a number */
    }
    qualifiers.end = text;
    return qualifiers;
}

bool ptx_read_variable(const char *line, PtxVariable *variable)
{
    Qualifiers qualifiers = read_qualifiers(line);
    PtxName name = name_at(qualifiers.end);
    const char *after = name.chars + name.length;
    long long count = *after == '[' ? size_at(after + 1, MAX_ELEMENTS, NULL) : 1;
    *variable =
        (PtxVariable){name, qualifiers.space, count * qualifiers.lanes * qualifiers.bits / 8};
    return qualifiers.space != SPACE_GENERIC && !qualifiers.parameter && qualifiers.bits > 0;
}

bool ptx_read_access(const char *line, PtxAccess *access)
{
    bool reads = ptx_starts(line, "ld.") || ptx_starts(line, "ldu.");
    bool writes = ptx_starts(line, "st.") || ptx_starts(line, "atom.") || ptx_starts(line, "red.");
    const char *bracket = strchr(line, '[');
    if (!(reads || writes) || !bracket)
        return false;
    Qualifiers qualifiers = read_qualifiers(strchr(line, '.'));
    PtxName base = name_at(bracket + 1);
    const char *after = base.chars + base.length;
    after += strspn(after, BLANKS);
    *access = (PtxAccess){base, *after == '+' ? strtoll(after + 1, NULL, 0) : 0, qualifiers.space,
                          qualifiers.lanes * qualifiers.bits / 8, writes};
    return !qualifiers.parameter && access->bytes > 0;
}

/* What is returned stands in brackets before a function's name. */
static PtxName name_after_results(const char *text)
{
    text += strspn(text, BLANKS);
    if (*text == '(')
        text += strcspn(text, ")");
    return name_at(text + strspn(text, "),"));
}

bool ptx_read_function(const char *line, PtxName *name)
{
    const char *word = strstr(line, ".func ");
    word = word ? word : strstr(line, ".entry ");
    if (!word || *line != '.' || ptx_starts(line, ".file"))
        return false;
    *name = name_after_results(strchr(word, ' '));
    return true;
}

bool ptx_read_call(const char *line, const char *rest, PtxName *callee)
{
    const char *call = ptx_starts(line, "{ // callseq") ? strstr(rest, "\tcall") : NULL;
    if (call)
        *callee = name_after_results(call + 1 + strcspn(call + 1, BLANKS));
    return call;
}

bool ptx_read_location(const char *line, int *file, int *line_number)
{
    if (!ptx_starts(line, ".loc\t") && !ptx_starts(line, ".loc "))
        return false;
    char *end = NULL;
    *file = (int)strtol(line + strlen(".loc"), &end, 10);
    *line_number = (int)strtol(end, NULL, 10);
    return true;
}

int ptx_user_file(const char *ptx)
{
    static const char ours[] = NVRTC_SOURCE_NAME "\"", built_in[] = "__nv_";
    for (const char *line = ptx; (line = strstr(line, ".file\t")); line++) {
        char *path = NULL;
        int number = (int)strtol(line + strlen(".file"), &path, 10);
        const char *name = path += strspn(path, " \"");
        for (; !strchr("\"\n", *path); path++)
            name = strchr("/\\", *path) ? path + 1 : name;
        if (!ptx_starts(name, ours) && !ptx_starts(name, built_in))
            return number;
    }
    return 0;
}

int ptx_change_of_depth(const char *line)
{
    int change = 0;
    for (; *line && !ptx_starts(line, ".file"); line++)
        change += (*line == '{') - (*line == '}');
    return change;
}

static void read_parameters(const char *at, PtxEntry *entry)
{
    const char *end = at + strcspn(at, ")");
    for (entry->parameter_count = 0; (at = strstr(at, ".param")) && at < end; at++) {
        PtxVariable variable;
        ptx_read_variable(at, &variable);
        if (entry->parameter_count < MAX_ARGUMENTS)
            entry->parameters[entry->parameter_count] = (PtxParameter){
                (int)fmin((double)variable.bytes, INT_MAX), ptx_starts(at, ".param .f"),
                variable.name.chars[variable.name.length] == '['};
        entry->parameter_count++;
    }
}

/* C++ mangles `draw` into _Z4draw and the types of its parameters. */
bool ptx_find_entry(const char *ptx, const char *name, PtxEntry *entry)
{
    char mangled[MAX_PLAN_NAME + 16];
    snprintf(mangled, sizeof mangled, "_Z%zu%s", strlen(name), name);
    for (const char *at = ptx; (at = strstr(at, ".entry ")); at++) {
        entry->name = name_at(at + strlen(".entry"));
        if (ptx_starts(entry->name.chars, mangled) ||
            ptx_same(entry->name, (PtxName){name, (int)strlen(name)})) {
            read_parameters(at, entry);
            return true;
        }
    }
    return false;
}
