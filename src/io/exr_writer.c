/* OpenEXR, with linear R, G and B in halves and Kalles Fraktaler's channels, as zoomasm reads them.
 */
#include "io/image_writer.h"

#ifdef HAS_OPENEXR

#include "base/util.h"
#include "kernels/colour/paint.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <openexr.h>

enum {
    BIAS = 1024, /* a count of 0 would mean that there is no data */
};

typedef struct {
    float rgb[3], fraction, angle, distance[2];
    uint32_t count[2]; /* the low half first */
} ExrPixel;

static const struct {
    const char *name;
    exr_pixel_type_t type;
    size_t offset;
} CHANNELS[] = {
    {"R", EXR_PIXEL_HALF, offsetof(ExrPixel, rgb[0])},
    {"G", EXR_PIXEL_HALF, offsetof(ExrPixel, rgb[1])},
    {"B", EXR_PIXEL_HALF, offsetof(ExrPixel, rgb[2])},
    {"NF", EXR_PIXEL_FLOAT, offsetof(ExrPixel, fraction)},
    {"T", EXR_PIXEL_FLOAT, offsetof(ExrPixel, angle)},
    {"DEX", EXR_PIXEL_FLOAT, offsetof(ExrPixel, distance[0])},
    {"DEY", EXR_PIXEL_FLOAT, offsetof(ExrPixel, distance[1])},
    {"N", EXR_PIXEL_UINT, offsetof(ExrPixel, count[0])},
    {"N0", EXR_PIXEL_UINT, offsetof(ExrPixel, count[0])}, /* these two take its place if need be */
    {"N1", EXR_PIXEL_UINT, offsetof(ExrPixel, count[1])},
};

typedef struct {
    exr_context_t exr;
    exr_encode_pipeline_t encoder;
    Output *output;
    Error *error; /* of the call under way; NULL once nothing more is to be written */
    bool write_failed;
    int row;
    ExrPixel line[];
} ExrWriter;

static int64_t on_write(exr_const_context_t exr, void *context, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr, (void)report;
    ExrWriter *writer = context;
    FILE *stream = writer->output->stream;
    if (!writer->error || writer->write_failed)
        return -1;
    writer->write_failed =
        !(((uint64_t)ftello(stream) == offset || fseeko(stream, (off_t)offset, SEEK_SET) == 0 ||
           FAIL(writer->error, "cannot write %s: %s", writer->output->path, strerror(errno))) &&
          output_write(writer->output, bytes, size, writer->error));
    return writer->write_failed ? -1 : (int64_t)size;
}

/* The result of the call says enough. */
static void on_error(exr_const_context_t exr, exr_result_t code, const char *message)
{
    (void)exr, (void)code, (void)message;
}

static bool check(const ExrWriter *writer, exr_result_t result)
{
    /* So OpenEXR calls a failure of zlib, which can only lack memory. */
    result = result == EXR_ERR_CORRUPT_CHUNK ? EXR_ERR_OUT_OF_MEMORY : result;
    return !writer->write_failed &&
           (result == EXR_ERR_SUCCESS ||
            FAIL(writer->error, "cannot write %s: %s", writer->output->path,
                 exr_get_default_error_message(result)));
}

static bool write_header(ExrWriter *writer, const ImageFormat *format)
{
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = writer;
    settings.write_fn = on_write;
    settings.error_handler_fn = on_error;
    int part = 0;
    bool ok =
        check(writer, exr_start_write(&writer->exr, writer->output->path, EXR_WRITE_FILE_DIRECTLY,
                                      &settings)) &&
        check(writer, exr_add_part(writer->exr, NULL, EXR_STORAGE_SCANLINE, &part)) &&
        check(writer, exr_initialize_required_attr_simple(writer->exr, 0, format->width,
                                                          format->height, EXR_COMPRESSION_ZIPS));
    bool is_long = format->limit + 2 * (i64)BIAS >= UINT32_MAX;
    for (int index = 0; ok && index < LENGTH(CHANNELS); index++) {
        const char *name = CHANNELS[index].name;
        if (CHANNELS[index].type != EXR_PIXEL_UINT || is_long == (name[1] != '\0'))
            ok = check(writer, exr_add_channel(writer->exr, 0, name, CHANNELS[index].type,
                                               EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    char limit[24];
    snprintf(limit, sizeof limit, "%lld", (long long)format->limit);
    return ok &&
           check(writer, format->limit <= INT_MAX
                             ? exr_attr_set_int(writer->exr, 0, "Iterations", (int)format->limit)
                             : exr_attr_set_string(writer->exr, 0, "Iterations", limit)) &&
           check(writer, exr_attr_set_int(writer->exr, 0, "IterationsBias", BIAS)) &&
           check(writer, exr_attr_set_string(writer->exr, 0, PNG_SCENE_KEYWORD, format->scene)) &&
           check(writer, exr_write_header(writer->exr));
}

static void exr_writer_close(void *context)
{
    ExrWriter *writer = context;
    if (writer && writer->exr) {
        writer->error = NULL;
        exr_encoding_destroy(writer->exr, &writer->encoder);
        exr_finish(&writer->exr);
    }
    free(writer);
}

static void *exr_writer_open(Output *output, const ImageFormat *format, Error *error)
{
    ExrWriter *writer = calloc(1, sizeof *writer + (size_t)format->width * sizeof *writer->line);
    if (!writer) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    writer->output = output;
    writer->error = error;
    if (write_header(writer, format))
        return writer;
    exr_writer_close(writer);
    return NULL;
}

static ExrPixel pixel_of(const Strip *strip, int index)
{
    const uint16_t *levels = (const uint16_t *)strip->pixels + 4 * (size_t)index;
    StripValues values = strip_values(strip, index);
    float whole = floorf(values.fraction);
    uint64_t count = values.count < 0 ? UINT64_MAX : (uint64_t)(values.count + (i64)whole + BIAS);
    ExrPixel pixel = {.fraction = fminf(values.fraction - whole, 1 - 0x1p-24F),
                      .angle = fraction_f32(values.angle),
                      .distance = {(float)values.distance.x, (float)values.distance.y},
                      .count = {(uint32_t)count, (uint32_t)(count >> 32)}};
    for (int channel = 0; channel < 3; channel++)
        pixel.rgb[channel] = srgb_to_linear((float)levels[channel] / UINT16_MAX);
    return pixel;
}

static bool write_line(ExrWriter *writer)
{
    exr_encode_pipeline_t *encoder = &writer->encoder;
    exr_chunk_info_t chunk;
    bool is_first = writer->row == 0;
    if (!check(writer, exr_write_scanline_chunk_info(writer->exr, 0, writer->row++, &chunk)) ||
        !check(writer, (is_first ? exr_encoding_initialize : exr_encoding_update)(writer->exr, 0,
                                                                                  &chunk, encoder)))
        return false;
    for (exr_coding_channel_info_t *channel = encoder->channels;
         channel < encoder->channels + encoder->channel_count; channel++) {
        int index = 0;
        while (strcmp(CHANNELS[index].name, channel->channel_name) != 0)
            index++;
        channel->encode_from_ptr = (const uint8_t *)writer->line + CHANNELS[index].offset;
        channel->user_data_type =
            CHANNELS[index].type == EXR_PIXEL_UINT ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof *writer->line;
    }
    return (!is_first ||
            check(writer, exr_encoding_choose_default_routines(writer->exr, 0, encoder))) &&
           check(writer, exr_encoding_run(writer->exr, 0, encoder));
}

static bool exr_writer_add(void *context, const Strip *strip, Error *error)
{
    ExrWriter *writer = context;
    writer->error = error;
    bool ok = true;
    for (int row = 0; ok && row < strip->rows; row++) {
        for (int column = 0; column < strip->columns; column++)
            writer->line[column] = pixel_of(strip, row * strip->columns + column);
        ok = write_line(writer);
    }
    return ok;
}

static bool exr_writer_finish(void *context, Error *error)
{
    ExrWriter *writer = context;
    writer->error = error;
    exr_encoding_destroy(writer->exr, &writer->encoder);
    return check(writer, exr_finish(&writer->exr));
}

const ImageWriter EXR_WRITER = {16,
                                STRIP_CHANNELS,
                                INT_MAX,
                                exr_writer_open,
                                exr_writer_add,
                                exr_writer_finish,
                                exr_writer_close};

#else

const ImageWriter EXR_WRITER = {0};

#endif
