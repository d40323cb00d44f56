/* What is the same on every system. The rest is in posix/ and windows/. */
#include "base/process.h"

void process_close_pipes(Process *process)
{
    if (process->pipe)
        fclose(process->pipe);
    if (process->replies)
        fclose(process->replies);
    process->pipe = process->replies = NULL;
}
