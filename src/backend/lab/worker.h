/* The process in which the user's kernel runs. A CUDA fault spoils a whole process, and only the
 * end of the process stops a kernel that never ends; so neither may happen in the viewer's. */
#ifndef BACKEND_LAB_WORKER_H
#define BACKEND_LAB_WORKER_H

#define LAB_WORKER_COMMAND "kernel-worker"

/* Serves orders on standard input until it ends. */
_Noreturn void lab_worker_main(int card);

#endif
