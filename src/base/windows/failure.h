#ifndef BASE_WINDOWS_FAILURE_H
#define BASE_WINDOWS_FAILURE_H

/* Why this thread's last Windows call failed, as strerror(errno) would put it. */
const char *windows_failure(void);

#endif
