#include "render/device_reference.h"

enum {
    LARGE_BYTES = 16 << 20,
};

void device_reference_init(DeviceReference *copy, Device *device)
{
    *copy = (DeviceReference){.device = device};
    view_init(&copy->layout.spec.view);
}

void device_reference_destroy(DeviceReference *copy)
{
    device_reference_release(copy);
    view_destroy(&copy->layout.spec.view);
}

void device_reference_drop_statistics(DeviceReference *copy)
{
    bla_statistics_end(copy->walk);
    copy->walk = NULL;
    copy->has_statistics = false;
}

bool device_reference_is_large(const DeviceReference *copy)
{
    size_t bytes = copy->statistics.size;
    for (int index = 0; index < REFERENCE_ARRAYS; index++)
        bytes += copy->arrays[index].size;
    return bytes > LARGE_BYTES;
}

void device_reference_release(DeviceReference *copy)
{
    for (int index = 0; index < REFERENCE_ARRAYS; index++)
        buffer_release(&copy->arrays[index], copy->device);
    buffer_release(&copy->statistics, copy->device);
    device_reference_drop_statistics(copy);
    copy->serial = 0;
}

bool device_reference_upload(DeviceReference *copy, const ReferenceCache *cache, Error *error)
{
    if (copy->serial == cache->serial)
        return true;
    if (device_reference_is_large(copy))
        device_reference_release(copy);
    copy->serial = 0;
    device_reference_drop_statistics(copy);
    for (int index = 0; index < REFERENCE_ARRAYS; index++) {
        size_t size = 0;
        const void *array = reference_array(&cache->newest, index, &size);
        if (size > 0 && !buffer_fill(&copy->arrays[index], copy->device, array, size, error))
            return false;
    }
    reference_copy_layout(&copy->layout, &cache->newest);
    copy->serial = cache->serial;
    return true;
}

Work device_reference_add_statistics(DeviceReference *copy, const Reference *reference,
                                     const SliceParams *slice, double deadline, Error *error)
{
    if (!copy->walk)
        copy->walk = bla_statistics_begin(reference, slice);
    if (!copy->walk && !OUT_OF_MEMORY(error))
        return WORK_FAILED;
    const BlaStatistics *table = bla_statistics_advance(copy->walk, reference, deadline);
    if (!table)
        return WORK_BUSY;
    bool ok = buffer_fill(&copy->statistics, copy->device, table,
                          (size_t)reference->bla_table.count * sizeof *table, error);
    device_reference_drop_statistics(copy);
    copy->has_statistics = ok;
    return ok ? WORK_DONE : WORK_FAILED;
}

ReferenceBuffers device_reference_buffers(const DeviceReference *copy)
{
    const Buffer *arrays = copy->arrays;
    return (ReferenceBuffers){arrays[0].memory, arrays[1].memory, arrays[2].memory,
                              arrays[3].memory, arrays[4].memory, arrays[5].memory,
                              arrays[6].memory, arrays[7].memory};
}
