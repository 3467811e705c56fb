/* Images as heightmaps. stb_image is not hardened against damaged files, so it runs in a child. */
#include <limits.h>
#include <stb_image.h>

#include "geometry/shapes.h"
#include "import/child.h"
#include "import/formats.h"
#include "import/image.h"

enum { BYTES_ALLOWED_PER_PIXEL = 32, PIXELS_PER_SECOND_ALLOWED = 1000000 };

/* For most formats stb_image makes up whatever a short file lacks, so its reads are watched. */
typedef struct {
    Slice rest;
    int buffer_size; /* That of its first read. Reading ahead into its buffer may fall short. */
    bool ran_out;
} Stream;

static void stream_skip(void *context, int count) {
    Stream *stream = context;
    size_t step = (size_t)count < stream->rest.length ? (size_t)count : stream->rest.length;
    stream->rest = slice_after(stream->rest, step);
}

static int stream_read(void *context, char *buffer, int wanted) {
    Stream *stream = context;
    if (!stream->buffer_size) stream->buffer_size = wanted;
    int count = (size_t)wanted < stream->rest.length ? wanted : (int)stream->rest.length;
    if (count < wanted && (count == 0 || wanted != stream->buffer_size)) stream->ran_out = true;
    memcpy(buffer, stream->rest.start, count);
    stream_skip(stream, count);
    return count;
}

static int stream_is_done(void *context) {
    return ((Stream *)context)->rest.length == 0;
}

static size_t pixel_count(const HeightImage *image) {
    return (size_t)image->columns * image->rows;
}

static bool fail_decoding(Error *error) {
    const char *reason = stbi_failure_reason();
    return fail(error, "the image is of a kind that cannot be read, or is damaged (%s)",
                reason && *reason ? reason : "no reason given");
}

static bool admit(Slice file, Error *error) {
    HeightImage image;
    if (file.length > INT_MAX) return fail(error, "an image may be at most 2 GB");
    if (!stbi_info_from_memory((const stbi_uc *)file.start, (int)file.length, &image.columns,
                               &image.rows, &image.channels))
        return fail(error, "this is no image of a kind that Carom reads, or its header is cut "
                           "short or declares far too large an image");
    long long columns = image.columns, rows = llabs(image.rows); /* A BMP's may be negative. */
    if (!check_heightmap_size(columns, rows, error)) return false;
    child_allow(columns * rows * BYTES_ALLOWED_PER_PIXEL,
                columns * rows / PIXELS_PER_SECOND_ALLOWED);
    return true;
}

static bool load_image(Slice file, HeightImage *image, Error *error) {
    static const stbi_io_callbacks callbacks = {stream_read, stream_skip, stream_is_done};
    Stream stream = {.rest = file};
    image->values = stbi_load_16_from_callbacks(&callbacks, &stream, &image->columns, &image->rows,
                                                &image->channels, 0);
    if (stream.ran_out) return fail(error, "the image is cut short, at byte %zu", file.length);
    image->white = UINT16_MAX;
    return image->values || fail_decoding(error);
}

/* The number of the only bit that is set, or -1. */
static int only_bit(unsigned bits) {
    for (int bit = 0; bit < 4; bit++)
        if (bits == 1U << bit) return bit;
    return -1;
}

/* The channel that holds the heights alone, or -1. Luminance would flatten them. */
static int height_channel(const HeightImage *image) {
    int colors = image->channels < 3 ? 1 : 3;
    unsigned lit = 0, varying = 0;
    for (size_t pixel = 0; pixel < pixel_count(image); pixel++)
        for (int channel = 0; channel < image->channels; channel++) {
            uint16_t value = image->values[pixel * image->channels + channel];
            lit |= (unsigned)(value > 0 && channel < colors) << channel;
            varying |= (unsigned)(value != image->values[channel]) << channel;
        }
    unsigned varying_colors = varying & ((1U << colors) - 1);
    if (varying) return only_bit(varying_colors ? varying_colors : varying);
    return colors == 1 ? 0 : only_bit(lit);
}

static uint16_t luminance(const uint16_t *rgb) {
    return (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8;
}

/* Leaves the image with one channel. */
static void keep_heights(HeightImage *image) {
    int channel = height_channel(image);
    for (size_t i = 0; i < pixel_count(image); i++) {
        const uint16_t *pixel = &image->values[i * image->channels];
        image->values[i] = channel < 0 ? luminance(pixel) : pixel[channel];
    }
    image->channels = 1;
}

/* Sends the heights, and then the image that they belong to. */
static bool decode_in_child(void *context, Bytes *result, Error *error) {
    Slice file = bytes_slice(context);
    HeightImage image = {0};
    if (!admit(file, error) || !load_image(file, &image, error)) return false;
    keep_heights(&image);
    Slice heights = {(const char *)image.values, pixel_count(&image) * sizeof *image.values};
    return bytes_append(result, heights, error) &&
           bytes_append(result, (Slice){(const char *)&image, sizeof image}, error);
}

static bool decode_with_stb(Bytes *file, HeightImage *image, Error *error) {
    Bytes sent = {0};
    ChildJob job = {"the image decoder", decode_in_child, file};
    bool done = run_on_file_in_child(&job, &sent, error);
    if (done && sent.count >= sizeof *image)
        memcpy(image, sent.items + (sent.count -= sizeof *image), sizeof *image);
    image->values = (uint16_t *)(void *)sent.items;
    bool is_sound = image->columns > 1 && image->rows > 1 && image->channels == 1 &&
                    sent.count == pixel_count(image) * sizeof *image->values;
    return done && (is_sound || fail(error, "the image decoder made nonsense of this file"));
}

typedef struct {
    const HeightImage *image;
    double height;
} Samples;

static double height_at(const void *context, uint32_t column, uint32_t row) {
    const Samples *samples = context;
    const HeightImage *image = samples->image;
    return image->values[(size_t)row * image->columns + column] * samples->height / image->white;
}

static bool build(const Source *source, HeightImage *image, Model *model, Error *error) {
    if (image->channels > 1) keep_heights(image);
    Samples samples = {image, source->height};
    Heightfield field = {image->columns, image->rows, vec3_splat(0),
                         source->cell,   height_at,   &samples};
    mesh_release(model->mesh);
    model->mesh = mesh_heightfield(&field, error);
    return model->mesh;
}

bool read_heightmap(Source *source, Model *model, Error *error) {
    Bytes *file = &source->bytes;
    HeightImage image = {0};
    bool done = file->items[0] == 'P' && is_digit(file->items[1]) ? decode_pnm(file, &image, error)
                : slice_starts_with(bytes_slice(file), "8BPS")
                    ? decode_psd(file, &image, error)
                    : decode_with_stb(file, &image, error);
    done = done && build(source, &image, model, error);
    free(image.values);
    return done;
}

/* From one sample to the next, the high byte of real ground changes far less than the low one. */
static bool looks_byte_swapped(const HeightImage *image) {
    double low = 0, high = 0;
    for (size_t i = 1; i < pixel_count(image); i++) {
        low += abs((image->values[i] & 0xff) - (image->values[i - 1] & 0xff));
        high += abs((image->values[i] >> 8) - (image->values[i - 1] >> 8));
    }
    return low > 0 && high > 4 * low && high > 32.0 * (double)pixel_count(image);
}

bool read_raw_heightmap(Source *source, Model *model, Error *error) {
    HeightImage image = {0};
    bool done =
        decode_raw(&source->bytes, &image, error) && build(source, &image, model, error) &&
        (!looks_byte_swapped(&image) || model_warn(model, error,
                                                   "its heights look like noise: export it with "
                                                   "the byte order for Windows (little-endian)"));
    free(image.values);
    return done;
}
