#include "io/image_writer.h"

#include <setjmp.h>
#include <stdlib.h>

#include <jpeglib.h>

enum {
    USUAL_QUALITY = 92,
    FULL_CHROMA_QUALITY = 90, /* from which colour keeps the full resolution */
    BUFFER_BYTES = 1 << 16,
};

typedef struct {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf failure;
    Output *output;
    Error *error; /* of the call under way */
    JOCTET buffer[BUFFER_BYTES];
} JpegWriter;

static void on_error(j_common_ptr jpeg)
{
    JpegWriter *writer = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    error_set(writer->error, ERROR_WORK, "cannot write %s: %s", writer->output->path, message);
    longjmp(writer->failure, 1);
}

static void empty_buffer(j_compress_ptr jpeg)
{
    JpegWriter *writer = jpeg->client_data;
    writer->destination.next_output_byte = writer->buffer;
    writer->destination.free_in_buffer = BUFFER_BYTES;
}

static void write_buffer(JpegWriter *writer, size_t size)
{
    if (!output_write(writer->output, writer->buffer, size, writer->error))
        longjmp(writer->failure, 1);
    empty_buffer(&writer->jpeg);
}

static boolean on_full(j_compress_ptr jpeg)
{
    write_buffer(jpeg->client_data, BUFFER_BYTES);
    return TRUE;
}

static void on_end(j_compress_ptr jpeg)
{
    write_buffer(jpeg->client_data, BUFFER_BYTES - jpeg->dest->free_in_buffer);
}

static bool begin(JpegWriter *writer, const ImageFormat *format)
{
    j_compress_ptr jpeg = &writer->jpeg;
    if (setjmp(writer->failure))
        return false;
    jpeg_create_compress(jpeg);
    jpeg->dest = &writer->destination;
    jpeg->image_width = (JDIMENSION)format->width;
    jpeg->image_height = (JDIMENSION)format->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    int quality = format->quality ? format->quality : USUAL_QUALITY;
    jpeg_set_quality(jpeg, quality, TRUE);
    if (quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info->h_samp_factor = jpeg->comp_info->v_samp_factor = 1;
    if (format->dpi > 0) {
        jpeg->density_unit = 1; /* inches */
        jpeg->X_density = jpeg->Y_density = (UINT16)format->dpi;
    }
    jpeg_start_compress(jpeg, TRUE);
    return true;
}

static void jpeg_writer_close(void *context)
{
    JpegWriter *writer = context;
    if (writer)
        jpeg_destroy_compress(&writer->jpeg);
    free(writer);
}

static void *jpeg_writer_open(Output *output, const ImageFormat *format, Error *error)
{
    JpegWriter *writer = calloc(1, sizeof *writer);
    if (!writer) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    writer->output = output;
    writer->error = error;
    writer->jpeg.client_data = writer;
    writer->jpeg.err = jpeg_std_error(&writer->errors);
    writer->errors.error_exit = on_error;
    writer->destination = (struct jpeg_destination_mgr){NULL, 0, empty_buffer, on_full, on_end};
    if (begin(writer, format))
        return writer;
    jpeg_writer_close(writer);
    return NULL;
}

static void write_rows(JpegWriter *writer, const Strip *strip)
{
    for (int row = 0; row < strip->rows; row++) {
        JSAMPROW line = (JSAMPROW)strip->pixels + 4 * (size_t)row * (size_t)strip->columns;
        jpeg_write_scanlines(&writer->jpeg, &line, 1);
    }
}

static bool jpeg_writer_add(void *context, const Strip *strip, Error *error)
{
    JpegWriter *writer = context;
    writer->error = error;
    if (setjmp(writer->failure))
        return false;
    write_rows(writer, strip);
    return true;
}

static bool jpeg_writer_finish(void *context, Error *error)
{
    JpegWriter *writer = context;
    writer->error = error;
    if (setjmp(writer->failure))
        return false;
    jpeg_finish_compress(&writer->jpeg);
    return true;
}

const ImageWriter JPEG_WRITER = {8,
                                 0,
                                 JPEG_MAX_DIMENSION,
                                 jpeg_writer_open,
                                 jpeg_writer_add,
                                 jpeg_writer_finish,
                                 jpeg_writer_close};
