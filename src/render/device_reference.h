/* A device's copy of a reference, and of the statistics that its BLAs skip. */
#ifndef RENDER_DEVICE_REFERENCE_H
#define RENDER_DEVICE_REFERENCE_H

#include "deep/bla_statistics.h"
#include "deep/reference_cache.h"
#include "device/device.h"

typedef struct {
    Device *device;
    Reference layout; /* without its arrays */
    unsigned serial;  /* in the cache; 0 if the device has none */
    Buffer arrays[REFERENCE_ARRAYS];
    Buffer statistics;
    BlaStatisticsWalk *walk; /* while that table is being made */
    bool has_statistics;
} DeviceReference;

void device_reference_init(DeviceReference *copy, Device *device);
void device_reference_destroy(DeviceReference *copy);

/* Makes it that of the cache's newest. No launch may be under way. */
bool device_reference_upload(DeviceReference *copy, const ReferenceCache *cache, Error *error);

/* Adds the table for this slice's statistics. It is kept until it is dropped, or the orbit changes.
 */
Work device_reference_add_statistics(DeviceReference *copy, const Reference *reference,
                                     const SliceParams *slice, double deadline, Error *error);
void device_reference_drop_statistics(DeviceReference *copy);

/* A long orbit takes hundreds of megabytes, and so is freed once it is not in use. */
bool device_reference_is_large(const DeviceReference *copy);
void device_reference_release(DeviceReference *copy);

ReferenceBuffers device_reference_buffers(const DeviceReference *copy);

#endif
