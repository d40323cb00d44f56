#include "base/log.h"

#include "base/text.h"

#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(LogHandler *) installed;
static _Atomic(char *) last_warning;

void log_set_handler(LogHandler *handler)
{
    installed = handler;
}

void log_message(LogLevel level, const char *format, ...)
{
    LogHandler *handler = installed;
    if (!handler)
        return;
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_va(&message, format, arguments);
    va_end(arguments);
    handler(level, text_string(&message));
    free(level == LOG_WARNING ? atomic_exchange(&last_warning, message.chars) : message.chars);
}

char *log_take_warning(void)
{
    return atomic_exchange(&last_warning, NULL);
}
