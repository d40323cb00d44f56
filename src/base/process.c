#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool process_start(Process *process, const char *const *arguments, ProcessPipe direction,
                   Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot run %s: %s", arguments[0], strerror(errno));
    bool writing = direction != PROCESS_READ;
    int ours = ends[writing];
    int theirs = ends[!writing];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs, writing ? STDIN_FILENO : STDOUT_FILENO);
    if (writing)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (direction == PROCESS_WRITE_QUIETLY)
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t id = 0;
    int failure = posix_spawnp(&id, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(theirs);

    *process = (Process){failure ? NULL : fdopen(ours, writing ? "wb" : "rb"), id, arguments[0]};
    if (process->pipe)
        return true;
    close(ours);
    return FAIL(error, "cannot run %s (%s); install it", arguments[0],
                strerror(failure ? failure : errno));
}

bool process_finish(Process *process, Error *error)
{
    fclose(process->pipe);
    process->pipe = NULL;
    int status = 0;
    if (waitpid((pid_t)process->id, &status, 0) < 0)
        return FAIL(error, "%s was lost: %s", process->name, strerror(errno));
    if (WIFSIGNALED(status))
        return FAIL(error, "%s was ended by signal %d", process->name, WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ||
           FAIL(error, "%s failed with status %d", process->name, WEXITSTATUS(status));
}
