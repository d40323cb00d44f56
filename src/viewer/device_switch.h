/* Changing which devices draw. A GPU may take seconds to open, and the CPU draws meanwhile. */
#ifndef VIEWER_DEVICE_SWITCH_H
#define VIEWER_DEVICE_SWITCH_H

#include "base/task.h"
#include "viewer/split_view.h"

enum {
    MAX_LISTED_DEVICES = 8,
};

typedef enum {
    SHOW_CPU,
    SHOW_GPU,
    SHOW_BOTH,
} ShownDevices;

/* A GPU that is being opened. */
typedef struct {
    Task task;
    DeviceChoice choice;
    Renderer *renderer;
    ShownDevices shown; /* who draws once it is open */
} Opening;

typedef struct {
    SplitView *split;
    Notice *notice;
    DeviceChoice choice; /* names the GPU, once one has been opened or chosen */
    Opening opening;
    DeviceListing gpus[MAX_LISTED_DEVICES]; /* empty until they are listed */
    int gpu_count;
    bool has_listed;
} DeviceSwitch;

/* Gives the split view the device that the command line asked for, and the CPU. It waits. */
bool device_switch_open(DeviceSwitch *devices, SplitView *split, DeviceChoice choice,
                        Notice *notice, Error *error);
void device_switch_close(DeviceSwitch *devices);
void device_switch_update(DeviceSwitch *devices, Tick *tick);

/* The device that draws now, for opening it again. */
DeviceChoice device_switch_in_use(const DeviceSwitch *devices);

void device_switch_choose_cpu(DeviceSwitch *devices);
void device_switch_toggle_gpu(DeviceSwitch *devices);
void device_switch_toggle_comparison(DeviceSwitch *devices);

/* Fills `gpus`, the first time. */
void device_switch_list_gpus(DeviceSwitch *devices);

/* Of that list. A GPU that cannot run the scene's kernel is refused. */
void device_switch_choose_gpu(DeviceSwitch *devices, int index, const Scene *scene);
void device_switch_next_gpu(DeviceSwitch *devices, const Scene *scene);

#endif
