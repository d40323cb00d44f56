#include "cli/starter.h"

#include "base/assets.h"
#include "base/file.h"

#include <sys/stat.h>

const char *const EXAMPLE_NAMES[] = {"julia", "trap", "newton", NULL};

bool command_kernel(const Request *request, Error *error)
{
    const char *path = request->output;
    if (!path)
        return REFUSE(error, "kernel needs -o FILE.cu");
    struct stat existing;
    if (stat(path, &existing) == 0 && S_ISREG(existing.st_mode))
        return REFUSE(error, "%s exists, and may be your work; give a new name", path);
    char name[32];
    snprintf(name, sizeof name, "examples/%s.cu", EXAMPLE_NAMES[request->example]);
    const Asset *example = asset_find(name);
    bool good = file_write(path, example->data, example->size, error);
    if (good)
        fprintf(stderr, "Now run `juliascope --kernel %s`, and edit the file.\n", path);
    return good;
}
