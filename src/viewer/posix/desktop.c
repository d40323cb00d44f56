#include "viewer/desktop.h"

#include "base/file.h"
#include "base/process.h"
#include "base/util.h"

#include <GL/glx.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

bool clipboard_write(const char *text, Error *error)
{
    const char *const command[] = {"xclip", "-selection", "clipboard", "-in", NULL};
    Process xclip;
    if (!process_start(&xclip, command, PROCESS_WRITE_QUIETLY, error))
        return false;
    fputs(text, xclip.pipe);
    return process_finish(&xclip, error);
}

bool clipboard_read(Text *text, Error *error)
{
    const char *const command[] = {"xclip", "-selection", "clipboard", "-out", NULL};
    Process xclip;
    if (!process_start(&xclip, command, PROCESS_READ, error))
        return false;
    /* The window waits, and the clipboard's owner may never answer. */
    const int patience_milliseconds = 2000;
    struct pollfd answer = {.fd = fileno(xclip.pipe), .events = POLLIN};
    bool answers = true;
    char piece[4096];
    for (ssize_t size = 1; size > 0 && text->length <= MAX_TEXT_FILE_BYTES;) {
        answers = poll(&answer, 1, patience_milliseconds) > 0;
        size = answers ? read(answer.fd, piece, sizeof piece) : 0;
        text_add(text, "%.*s", size > 0 ? (int)size : 0, piece);
    }
    if (!answers)
        kill((pid_t)xclip.id, SIGKILL);
    bool ok = process_finish(&xclip, error);
    if (!answers)
        return FAIL(error, "the program that has the clipboard does not answer");
    if (text->length > MAX_TEXT_FILE_BYTES)
        return REFUSE(error, "the clipboard holds more than %d MB", MAX_TEXT_FILE_BYTES >> 20);
    return (ok && text->length > 0) || FAIL(error, "the clipboard holds no text");
}

double desktop_text_scale(void)
{
    Display *display = glXGetCurrentDisplay(); /* none with a freeglut for Wayland */
    const char *dpi = display ? XGetDefault(display, "Xft", "dpi") : NULL;
    return dpi ? clamp(strtod(dpi, NULL) / 96, 1, 4) : 1;
}
