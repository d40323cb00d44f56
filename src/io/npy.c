#include "io/npy.h"

#include "base/text.h"
#include "base/util.h"

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as in memory");

enum {
    ALIGNMENT = 64, /* of the data, as the format asks */
    PREFIX_BYTES = 10,
    BATCH = 512,
    VALUE_FIELDS = 4, /* the floats of a StripValues */
};

/* Each is named as the source of a layer that reads it. */
static const struct {
    const char *name;
    int channel;
    bool is_inside;
} FIELDS[] = {
    {"re", CHANNEL_LAST_RE, false},
    {"im", CHANNEL_LAST_IM, false},
    {"root", CHANNEL_ROOT, false},
    {"stripes", CHANNEL_STATISTICS + STATISTIC_STRIPES, false},
    {"triangle", CHANNEL_STATISTICS + STATISTIC_TRIANGLE, false},
    {"curvature", CHANNEL_STATISTICS + STATISTIC_CURVATURE, false},
    {"exponential", CHANNEL_STATISTICS + STATISTIC_EXPONENTIAL, false},
    {"length", CHANNEL_STATISTICS + STATISTIC_LENGTH, false},
    {"trap", CHANNEL_STATISTICS + STATISTIC_TRAP, false},
    {"trap2", CHANNEL_STATISTICS + STATISTIC_TRAP + 1, false},
    {"inside_re", CHANNEL_AT_LIMIT_RE, true},
    {"inside_im", CHANNEL_AT_LIMIT_IM, true},
    {"min_norm", CHANNEL_MIN_NORM, true},
    {"min_norm_exponent", CHANNEL_MIN_NORM_EXPONENT, true},
    {"period", CHANNEL_PERIOD, true},
    {"multiplier_re", CHANNEL_MULTIPLIER_RE, true},
    {"multiplier_im", CHANNEL_MULTIPLIER_IM, true},
    {"inside_distance", CHANNEL_INTERIOR_DISTANCE, true},
};

static bool write_header(Output *output, const char *type, int width, int height, Error *error)
{
    Text text = {0};
    text_add(&text, "{'descr': %s, 'fortran_order': False, 'shape': (%d, %d), }", type, height,
             width);
    int padding = ALIGNMENT - 1 - (PREFIX_BYTES + (int)text.length) % ALIGNMENT;
    text_add(&text, "%*s\n", padding, "");
    const unsigned char prefix[PREFIX_BYTES] = {0x93,
                                                'N',
                                                'U',
                                                'M',
                                                'P',
                                                'Y',
                                                1,
                                                0,
                                                (unsigned char)text.length,
                                                (unsigned char)(text.length >> 8)};
    bool ok = output_write(output, prefix, sizeof prefix, error) &&
              output_write(output, text.chars, text.length, error);
    text_free(&text);
    return ok;
}

bool npy_begin_counts(Output *output, int width, int height, Error *error)
{
    return write_header(output, "'<i8'", width, height, error);
}

bool npy_add_counts(Output *output, const Strip *strip, Error *error)
{
    int count = strip->columns * strip->rows;
    int64_t counts[BATCH];
    for (int first = 0; first < count; first += BATCH) {
        int length = int_min(BATCH, count - first);
        for (int index = 0; index < length; index++)
            counts[index] = sample_escape_count(strip->samples[first + index]);
        if (!output_write(output, counts, (size_t)length * sizeof *counts, error))
            return false;
    }
    return true;
}

bool npy_begin_channels(Output *output, const Strip *strip, int height, Error *error)
{
    Text type = {0};
    text_add(&type, "[('count', '<i8'), ('fraction', '<f4'), ('angle', '<f4'), ('distance_x', "
                    "'<f4'), ('distance_y', '<f4')");
    for (int index = 0; index < LENGTH(FIELDS); index++) {
        if (strip->channels[FIELDS[index].channel])
            text_add(&type, ", ('%s', '<f4')", FIELDS[index].name);
    }
    text_add(&type, "]");
    bool ok = write_header(output, type.chars, strip->columns, height, error);
    text_free(&type);
    return ok;
}

/* Where a channel has no meaning, it was never written. */
static float field_of(const Strip *strip, int pixel, int index, bool is_inside)
{
    int channel = FIELDS[index].channel;
    bool lacks_cycle =
        is_inside && CHANNELS_CYCLE >> channel & 1 && strip->channels[CHANNEL_PERIOD][pixel] == 0;
    return is_inside != FIELDS[index].is_inside || lacks_cycle ? 0
                                                               : strip->channels[channel][pixel];
}

bool npy_add_channels(Output *output, const Strip *strip, Error *error)
{
    bool ok = true;
    for (int pixel = 0; ok && pixel < strip->columns * strip->rows; pixel++) {
        StripValues values = strip_values(strip, pixel);
        struct {
            int64_t count;
            float fields[VALUE_FIELDS + LENGTH(FIELDS)];
        } record = {
            values.count,
            {values.fraction, values.angle, (float)values.distance.x, (float)values.distance.y}};
        size_t fields = VALUE_FIELDS;
        for (int index = 0; index < LENGTH(FIELDS); index++) {
            if (strip->channels[FIELDS[index].channel])
                record.fields[fields++] = field_of(strip, pixel, index, values.count < 0);
        }
        ok = output_write(output, &record, sizeof record.count + fields * sizeof(float), error);
    }
    return ok;
}
