#include "viewer/notice.h"

#include "base/log.h"
#include "base/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const double MESSAGE_SECONDS = 3;
static const double WARNING_SECONDS = 9;

void notice_say(Notice *notice, const char *format, ...)
{
    *notice = (Notice){.until = clock_now() + MESSAGE_SECONDS, .changed = true};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
}

void notice_warn(Notice *notice, const Error *error)
{
    log_message(LOG_INFO, "%s", error->message);
    notice_show_warning(notice, error);
}

void notice_show_warning(Notice *notice, const Error *error)
{
    notice_say(notice, "%s", error->message);
    notice->warning = true;
    notice->until = clock_now() + WARNING_SECONDS;
}

void notice_dismiss(Notice *notice)
{
    *notice = (Notice){.changed = true};
}

void notice_update(Notice *notice, Tick *tick)
{
    char *warning = log_take_warning();
    if (warning) {
        Error error;
        error_set(&error, ERROR_WORK, "%s", warning);
        notice_show_warning(notice, &error);
        free(warning);
    }
    if (notice->text[0] && clock_now() > notice->until)
        notice_dismiss(notice);
    tick->dirty |= notice->changed;
    notice->changed = false;
}
