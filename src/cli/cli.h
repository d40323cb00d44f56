/* The program, but for its window. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/findings.h"
#include "cli/request.h"

/* What the program with a window adds to the headless one. */
typedef struct {
    bool (*view)(const Request *request, Error *error);
    void (*examine_graphics)(Findings *findings);
} Frontend;

/* Returns the exit status. `frontend` may be NULL. */
int cli_main(int argc, char **argv, const Frontend *frontend);

#endif
