/* The user's inline assembly reaches the PTX bounds check, so that must accept any text and keep
 * its line numbers. */
#include "base/util.h"
#include "device/cuda/ptx.h"
#include "device/cuda/ptx_bounds_check.h"
#include "device/cuda/ptx_probes.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void probe(const char *checked)
{
    char *copies[] = {strdup(checked), strdup(checked), strdup(checked)};
    Text written = {0};
    BlockLines blocks = {0};
    LineProfile lines[8] = {{0}};
    PtxEntry entry;
    ptx_add_counters(&written, &blocks, copies[0]);
    ptx_add_map(&written, copies[1], 4);
    ptx_list_by_line(&written, copies[2], lines, LENGTH(lines));
    ptx_find_entry(checked, "draw", &entry);
    for (int index = 0; index < LENGTH(copies); index++)
        free(copies[index]);
    free(blocks.items);
    text_free(&written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *ptx = strndup((const char *)data, size);
    char *original = strdup(ptx);
    Text checked = {0};
    ptx_add_bounds_checks(&checked, ptx, 2);
    const char *found = text_string(&checked);
    char *rest = original;
    for (const char *line = NULL; (line = string_next_line(&rest)); found += strlen(line)) {
        found = strstr(found, line);
        if (!found)
            abort();
    }
    probe(text_string(&checked));
    text_free(&checked);
    free(original);
    free(ptx);
    return 0;
}
