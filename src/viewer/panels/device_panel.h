/* Which device draws, how long its frames take, and what `doctor` says. */
#ifndef VIEWER_PANELS_DEVICE_PANEL_H
#define VIEWER_PANELS_DEVICE_PANEL_H

#include "cli/doctor_report.h"
#include "viewer/device_switch.h"
#include "viewer/panels/form.h"

typedef struct {
    DeviceSwitch *devices;
    Task doctor;
    DoctorReport report; /* the task's, while that runs */
} DevicePanel;

void device_panel_destroy(DevicePanel *panel);
void device_panel_update(DevicePanel *panel, Tick *tick);

/* `own_seconds` is what the panels take of a frame. */
void device_panel_show(DevicePanel *panel, Form *form, double own_seconds);

#endif
