/* The entries of one of Fractint's files, and the other files that they name. */
#ifndef IO_IMPORT_PAR_ENTRIES_H
#define IO_IMPORT_PAR_ENTRIES_H

#include "io/import/import.h"

typedef struct {
    const char *name; /* without any frm: before it, or symmetry after it */
    char *body;       /* without its comments */
    int line;
    bool is_formula;
} ParEntry;

/* Zero is empty. */
typedef struct {
    ParEntry *items;
    int count;
} ParEntries;

/* Cuts the text up in place. After a refusal, the list has the entries before the fault. */
bool par_entries_read(ParEntries *entries, char *text, bool are_formulas, Error *error);
void par_entries_destroy(ParEntries *entries);

/* NULL if there is none. */
const ParEntry *par_entries_find(const ParEntries *entries, const char *name, bool is_formula);

/* The one of that name, or with NULL the only one. A refusal lists them. */
const ParEntry *par_entries_choose(const ParEntries *entries, const char *name, bool is_formula,
                                   Error *error);

typedef enum {
    SEARCH_FAILED, /* a folder or a file is there, and cannot be read */
    SEARCH_MISSED,
    SEARCH_FOUND,
} SearchResult;

typedef SearchResult FileVisitor(void *context, const char *path, Error *error);

/* Gives `visit` the paths of the files with this ending, beside the one being read and in the
 * folder `sibling` beside that one's, while it misses. If `name` is given, only of that file,
 * in any letter case and with or without its ending. */
SearchResult par_search_files(const Import *import, const char *name, const char *ending,
                              const char *sibling, FileVisitor *visit, void *context, Error *error);

#endif
