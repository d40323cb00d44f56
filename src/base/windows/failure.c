#include "base/windows/failure.h"

#include <stdio.h>
#include <string.h>
#include <windows.h>

const char *windows_failure(void)
{
    static _Thread_local char message[256];
    DWORD code = GetLastError();
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  code, 0, message, sizeof message, NULL);
    while (length > 0 && strchr(". \r\n", message[length - 1]))
        message[--length] = '\0';
    if (length == 0)
        snprintf(message, sizeof message, "Windows error %lu", code);
    return message;
}
