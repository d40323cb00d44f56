/* A profile of the user's kernel, as text and as JSON. */
#ifndef CLI_LAB_PROFILE_REPORT_H
#define CLI_LAB_PROFILE_REPORT_H

#include "render/kernel_profile.h"

/* Each launch, and any notes. */
void profile_print_launches(const KernelProfile *profile);

/* The source, with each line's counts, and perhaps its PTX. */
void profile_print_lines(const KernelProfile *profile, const char *source, bool with_ptx);

struct json_t *profile_to_json(const KernelProfile *profile, const char *source);

#endif
