#include "device/cpu/cpu.h"

#include "base/pool.h"
#include "base/system.h"
#include "base/util.h"
#include "device/cpu/features.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_RUN = 128,
    RUNS_PER_THREAD = 16, /* so that no thread is left with much when the others end */
    PAINT_RUN = 8192,
};

typedef struct {
    Device device;
    Pool *pool;
    Launch launch;
    Routine *routine;
    int first, end, run;
    bool untimed; /* the last launch is not yet in `time` */
    double first_start, start;
    DeviceTime time;
} Cpu;

static void cpu_close(Device *device)
{
    pool_close(((Cpu *)device)->pool);
    free(device);
}

static Work cpu_wait(Device *device, double seconds, Error *error)
{
    (void)error;
    Cpu *cpu = (Cpu *)device;
    if (!pool_wait(cpu->pool, seconds))
        return WORK_BUSY;
    if (cpu->untimed) {
        double busy = pool_end_time(cpu->pool) - cpu->start;
        device->longest_seconds = fmax(device->longest_seconds, busy);
        cpu->time.busy += busy;
        cpu->time.span = pool_end_time(cpu->pool) - cpu->first_start;
        cpu->untimed = false;
    }
    return WORK_DONE;
}

static void *cpu_allocate(Device *device, MemoryKind kind, size_t size, Error *error)
{
    (void)device;
    (void)kind;
    void *memory = malloc(size);
    if (!memory)
        (void)OUT_OF_MEMORY(error);
    return memory;
}

static void cpu_release(Device *device, MemoryKind kind, void *memory)
{
    (void)kind;
    cpu_wait(device, INFINITY, NULL);
    free(memory);
}

static bool cpu_copy(Device *device, void *to, const void *from, size_t size, Error *error)
{
    cpu_wait(device, INFINITY, error);
    memcpy(to, from, size);
    return true;
}

static void do_run(void *context, int item, const atomic_bool *cancelled)
{
    const Cpu *cpu = context;
    int first = cpu->first + item * cpu->run;
    cpu->routine(&cpu->launch, first, int_min(first + cpu->run, cpu->end), cancelled);
}

static void share_out(Cpu *cpu, const Launch *launch)
{
    cpu->first = 0;
    if (launch->kernel == KERNEL_PAINT) {
        cpu->end = launch->params.paint.pixels;
        cpu->run = PAINT_RUN;
    } else {
        const SliceParams *slice = &launch->params.slice;
        int unit = slice->steps_done == 0 ? slice->columns : 1;
        cpu->first = slice->first * unit;
        cpu->end = slice->end * unit;
        int even = (cpu->end - cpu->first) / (cpu->device.info.threads * RUNS_PER_THREAD);
        cpu->run = int_min(int_max(even / MIN_RUN, 1) * MIN_RUN, MAX_RUN);
    }
}

static bool cpu_launch(Device *device, const Launch *launch, Error *error)
{
    Cpu *cpu = (Cpu *)device;
    cpu_wait(device, INFINITY, error);
    cpu->launch = *launch;
    cpu->routine = cpu_routine(launch, device->info.simd);
    share_out(cpu, launch);
    cpu->start = clock_now();
    if (cpu->time.busy == 0)
        cpu->first_start = cpu->start;
    cpu->untimed = true;
    pool_start(cpu->pool, do_run, cpu, divide_up(cpu->end - cpu->first, cpu->run));
    return true;
}

static void cpu_cancel(Device *device)
{
    pool_cancel(((Cpu *)device)->pool);
    cpu_wait(device, 0, NULL);
}

static DeviceTime cpu_take_time(Device *device)
{
    Cpu *cpu = (Cpu *)device;
    DeviceTime time = cpu->time;
    cpu->time = (DeviceTime){0};
    return time;
}

static const DeviceOps CPU_OPS = {
    .close = cpu_close,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .upload = cpu_copy,
    .download = cpu_copy,
    .launch = cpu_launch,
    .wait = cpu_wait,
    .cancel = cpu_cancel,
    .take_time = cpu_take_time,
};

Device *cpu_open(int threads, SimdLevel simd, Error *error)
{
    const double steps_per_second = 2e8; /* of a scalar loop on a modest core */
    if (!cpu_has_simd(simd)) {
        error_set(error, ERROR_WORK, "this CPU lacks %s; use --simd %s or auto", SIMD_NAMES[simd],
                  SIMD_NAMES[cpu_best_simd()]);
        return NULL;
    }
    Cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    cpu->device.ops = &CPU_OPS;
    cpu->device.info = (DeviceInfo){
        .kind = DEVICE_CPU,
        .threads = threads ? threads : int_min(system_processors(), MAX_THREADS),
        .simd = simd == SIMD_AUTO ? cpu_best_simd() : simd,
        .fused = cpu_has_fma(),
        .has_fp64 = true,
        .fast_fp64 = true,
        .is_host = true,
        .serial_rate = {steps_per_second, steps_per_second},
    };
    cpu_name(cpu->device.info.name, sizeof cpu->device.info.name);
    cpu->pool = pool_open(cpu->device.info.threads, error);
    if (cpu->pool)
        return &cpu->device;
    free(cpu);
    return NULL;
}
