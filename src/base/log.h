/* Remarks for the user that are not failures. The libraries never print; `main` decides how. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/error.h"

typedef enum {
    LOG_INFO,     /* such as which device was chosen instead */
    LOG_WARNING,  /* the result may not be what the user meant */
    LOG_VERBATIM, /* another program's words, such as a compiler's */
} LogLevel;

/* Called on the thread that logs, perhaps on several at once. */
typedef void LogHandler(LogLevel level, const char *message);

/* Messages are dropped while there is none. */
void log_set_handler(LogHandler *handler);

/* Any thread may call it. The handler adds the prefix and the last newline. */
PRINTF_LIKE(2) void log_message(LogLevel level, const char *format, ...);

/* The last warning, if it has not been taken yet, for a window to show. The caller frees it. */
char *log_take_warning(void);

#endif
