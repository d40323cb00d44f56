/* libpng compresses on one thread, which is slower than drawing. So it writes the chunks, and the
 * rows are deflated by ISA-L, in bands that each end on a byte boundary, and join into one stream.
 */
#include "io/image_writer.h"

#include "base/pool.h"
#include "base/util.h"
#include "io/png_memory.h"

#include <isa-l/igzip_lib.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    BAND_BYTES = 256 << 10,
    SPARE_BYTES = 1024, /* for a band that does not shrink */
};

typedef struct {
    unsigned char *packed; /* NULL if memory ran out */
    size_t packed_size, raw_size;
    uLong checksum;
} Band;

typedef struct {
    Band *items;
    int count;
} Bands;

typedef struct {
    ImageFormat format;
    Output *output;
    Error *error; /* of the call under way */
    png_structp png;
    png_infop info;
    Pool *pool;
    size_t row_bytes;
    int band_rows;
    const unsigned char *strip;
    int strip_rows;
    Bands bands; /* of that strip */
    uLong checksum;
} PngWriter;

static void on_error(png_structp png, png_const_charp message)
{
    const PngWriter *writer = png_get_error_ptr(png);
    error_set(writer->error, ERROR_WORK, "cannot write %s: %s", writer->output->path, message);
    png_longjmp(png, 1);
}

static void on_write(png_structp png, png_bytep bytes, size_t size)
{
    const PngWriter *writer = png_get_io_ptr(png);
    if (!output_write(writer->output, bytes, size, writer->error))
        png_longjmp(png, 1);
}

static bool write_chunk(PngWriter *writer, const char *name, const void *bytes, size_t size)
{
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    png_write_chunk(writer->png, (png_const_bytep)name, bytes, size);
    return true;
}

static bool write_header(PngWriter *writer)
{
    const ImageFormat *format = &writer->format;
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    png_set_write_fn(writer->png, writer, on_write, NULL);
    png_set_IHDR(writer->png, writer->info, (png_uint_32)format->width, (png_uint_32)format->height,
                 format->channel_bits, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(writer->png, writer->info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_uint_32 per_metre = (png_uint_32)lround(format->dpi / 0.0254);
    if (per_metre > 0)
        png_set_pHYs(writer->png, writer->info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE,
                     .key = PNG_SCENE_KEYWORD,
                     .text = (png_charp)format->scene};
    png_set_text(writer->png, writer->info, &text, format->scene != NULL);
    png_write_info(writer->png, writer->info);
    return true;
}

/* RGBA in the host's order, to RGB with the high byte first. */
static void pack_row(const PngWriter *writer, unsigned char *restrict to, int row)
{
    size_t width = (size_t)writer->format.width;
    if (writer->format.channel_bits == 8) {
        const unsigned char *from = writer->strip + (size_t)row * width * 4;
        /* A whole word is faster to copy, and the next pixel covers its last byte. */
        for (size_t pixel = 0; pixel < width - 1; pixel++)
            memcpy(to + 3 * pixel, from + 4 * pixel, 4);
        memcpy(to + 3 * (width - 1), from + 4 * (width - 1), 3);
        return;
    }
    const png_uint_16 *from = (const png_uint_16 *)writer->strip + (size_t)row * width * 4;
    for (size_t pixel = 0; pixel < width; pixel++) {
        for (size_t channel = 0; channel < 3; channel++)
            png_save_uint_16(to + 6 * pixel + 2 * channel, from[4 * pixel + channel]);
    }
}

/* PNG's Up filter. The strip's first row has no row above it here, so it takes the Sub filter. */
static void filter_band(const PngWriter *writer, unsigned char *lines, int first, int rows)
{
    size_t line = writer->row_bytes + 1;
    size_t pixel = 3 * (size_t)writer->format.channel_bits / 8;
    for (int row = first > 0 ? -1 : 0; row < rows; row++)
        pack_row(writer, lines + (size_t)(row + 1) * line + 1, first + row);
    for (int row = rows - 1; row >= 0; row--) {
        unsigned char *restrict bytes = lines + (size_t)(row + 1) * line;
        const unsigned char *restrict above = lines + (size_t)row * line;
        bytes[0] = first + row > 0 ? PNG_FILTER_VALUE_UP : PNG_FILTER_VALUE_SUB;
        if (first + row > 0) {
            for (size_t index = 1; index < line; index++)
                bytes[index] = (unsigned char)(bytes[index] - above[index]);
        } else {
            for (size_t index = line - 1; index > pixel; index--)
                bytes[index] = (unsigned char)(bytes[index] - bytes[index - pixel]);
        }
    }
}

static void compress_band(void *context, int item, const atomic_bool *cancelled)
{
    (void)cancelled;
    const PngWriter *writer = context;
    Band *band = &writer->bands.items[item];
    int first = item * writer->band_rows;
    int rows = (int)fmin(writer->band_rows, writer->strip_rows - first);
    size_t line = writer->row_bytes + 1;
    band->raw_size = (size_t)rows * line;
    struct {
        struct isal_zstream stream;
        uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
        unsigned char lines[];
    } *work = calloc(1, sizeof *work + band->raw_size + line); /* or ISA-L's bytes vary */
    band->packed = work ? malloc(band->raw_size + SPARE_BYTES) : NULL;
    if (band->packed) {
        struct isal_zstream *stream = &work->stream;
        filter_band(writer, work->lines, first, rows);
        isal_deflate_stateless_init(stream);
        stream->level = 1;
        stream->level_buf = work->tables;
        stream->level_buf_size = sizeof work->tables;
        stream->flush = FULL_FLUSH;
        stream->next_in = work->lines + line;
        stream->avail_in = (uint32_t)band->raw_size;
        stream->next_out = band->packed;
        stream->avail_out = stream->avail_in + SPARE_BYTES;
        band->checksum = isal_adler32(1, stream->next_in, stream->avail_in);
        isal_deflate_stateless(stream);
        band->packed_size = stream->total_out;
    }
    free(work);
}

static void free_bands(Bands *bands)
{
    for (int index = 0; index < bands->count; index++)
        free(bands->items[index].packed);
    free(bands->items);
    *bands = (Bands){0};
}

static bool write_bands(PngWriter *writer, const Bands *bands)
{
    for (int index = 0; index < bands->count; index++) {
        const Band *band = &bands->items[index];
        if (!band->packed)
            return OUT_OF_MEMORY(writer->error);
        if (!write_chunk(writer, "IDAT", band->packed, band->packed_size))
            return false;
        writer->checksum =
            adler32_combine(writer->checksum, band->checksum, (z_off_t)band->raw_size);
    }
    return true;
}

static void png_writer_close(void *context)
{
    PngWriter *writer = context;
    if (!writer)
        return;
    pool_close(writer->pool);
    free_bands(&writer->bands);
    png_destroy_write_struct(&writer->png, &writer->info);
    free(writer);
}

static void *png_writer_open(Output *output, const ImageFormat *format, Error *error)
{
    const unsigned char zlib_header[] = {0x78, 0x01};
    PngWriter *writer = malloc(sizeof *writer);
    if (!writer) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    *writer = (PngWriter){.format = *format, .output = output, .error = error, .checksum = 1};
    writer->row_bytes = (size_t)format->width * 3 * (size_t)format->channel_bits / 8;
    writer->band_rows = divide_up(BAND_BYTES, (int)writer->row_bytes);
    writer->png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, writer, on_error, NULL, NULL,
                                            png_take_memory, NULL);
    writer->info = png_create_info_struct(writer->png);
    writer->pool = pool_open(format->threads, error);
    if (writer->pool && write_header(writer) &&
        write_chunk(writer, "IDAT", zlib_header, sizeof zlib_header))
        return writer;
    png_writer_close(writer);
    return NULL;
}

static bool png_writer_add(void *context, const Strip *strip, Error *error)
{
    PngWriter *writer = context;
    writer->error = error;
    int count = divide_up(strip->rows, writer->band_rows);
    Bands coming = {calloc((size_t)count, sizeof(Band)), count};
    if (!coming.items)
        return OUT_OF_MEMORY(error);
    pool_wait(writer->pool, INFINITY);
    Bands packed = writer->bands;
    writer->bands = coming;
    writer->strip = strip->pixels;
    writer->strip_rows = strip->rows;
    /* Compression starts before the last strip is written, so that it overlaps the disk. */
    pool_start(writer->pool, compress_band, writer, count);
    bool ok = write_bands(writer, &packed);
    free_bands(&packed);
    return ok;
}

static bool png_writer_finish(void *context, Error *error)
{
    PngWriter *writer = context;
    writer->error = error;
    pool_wait(writer->pool, INFINITY);
    if (!write_bands(writer, &writer->bands))
        return false;
    unsigned char ending[6] = {0x03, 0x00}; /* an empty last block, then the checksum */
    png_save_uint_32(ending + 2, (png_uint_32)writer->checksum);
    return write_chunk(writer, "IDAT", ending, sizeof ending) &&
           write_chunk(writer, "IEND", NULL, 0);
}

const ImageWriter PNG_WRITER = {
    0, 0, INT_MAX, png_writer_open, png_writer_add, png_writer_finish, png_writer_close};

bool png_save(const char *path, const ImageFormat *format, const void *pixels, Error *error)
{
    Output output = {0};
    void *writer =
        output_open(&output, path, error) ? png_writer_open(&output, format, error) : NULL;
    bool ok =
        writer &&
        png_writer_add(writer, &(Strip){format->width, format->height, .pixels = pixels}, error) &&
        png_writer_finish(writer, error) && output_commit(&output, error);
    png_writer_close(writer);
    output_close(&output);
    return ok;
}
