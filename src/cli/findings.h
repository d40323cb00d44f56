/* What `doctor` has found, as text or as JSON. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "base/error.h"

typedef enum {
    FINDING_OK,
    FINDING_NOTE,    /* something is missing, and the program works without it */
    FINDING_PROBLEM, /* something that is there does not work */
} Verdict;

typedef struct {
    struct json_t *list; /* NULL prints each finding as it comes */
    int problems;
} Findings;

PRINTF_LIKE(3) void findings_ok(Findings *findings, const char *topic, const char *format, ...);

/* The message's last clause, after a semicolon, is the cure. */
void findings_add(Findings *findings, Verdict verdict, const char *topic, const char *message);

#endif
