/* Images as heightmaps. stb_image is not hardened against damaged files, so it runs in a child. */
#include <limits.h>
#include <stb_image.h>

#include "geometry/shapes.h"
#include "import/child.h"
#include "import/formats.h"

enum { WHITE = 0xffff, BYTES_ALLOWED_PER_PIXEL = 32, PIXELS_PER_SECOND_ALLOWED = 1000000 };

/* What the child sends: this, then a uint16_t for each pixel. */
typedef struct {
    uint32_t columns, rows;
} Extent;

typedef struct {
    uint16_t *values;
    int columns, rows, channels;
} Image;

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

/* Before version 2.28, stb_image left the samples of a 16-bit PGM in the file's byte order. */
static bool swaps_pgm_bytes(void) {
    static const stbi_uc pixel[] = "P5 1 1 65535 \x01\x02";
    int columns, rows, channels;
    uint16_t *value = stbi_load_16_from_memory(pixel, sizeof pixel, &columns, &rows, &channels, 0);
    bool swaps = value && *value == 0x0201;
    stbi_image_free(value);
    return swaps;
}

static size_t pixel_count(const Image *image) {
    return (size_t)image->columns * image->rows;
}

static bool fail_decoding(Error *error) {
    const char *reason = stbi_failure_reason();
    return fail(error, "the image is damaged, cut short, or of a kind that cannot be read (%s)",
                reason && *reason ? reason : "no reason given");
}

static bool admit(Slice file, Error *error) {
    Image image;
    if (file.length > INT_MAX) return fail(error, "an image may be at most 2 GB");
    if (!stbi_info_from_memory((const stbi_uc *)file.start, (int)file.length, &image.columns,
                               &image.rows, &image.channels))
        return fail(error, "the image's header is damaged, or declares far too large an image");
    long long columns = image.columns, rows = llabs(image.rows); /* A BMP's may be negative. */
    if (columns < 2 || rows < 2)
        return fail(error, "a heightmap needs at least 2x2 pixels, not %lldx%lld", columns, rows);
    if ((columns - 1) * (rows - 1) > MESH_TRIANGLE_LIMIT / 2)
        return fail(error, "%lldx%lld pixels are too many: the limit is %d triangles, two a pixel",
                    columns, rows, MESH_TRIANGLE_LIMIT);
    child_allow(columns * rows * BYTES_ALLOWED_PER_PIXEL,
                columns * rows / PIXELS_PER_SECOND_ALLOWED);
    return true;
}

static bool load_image(Slice file, Image *image, Error *error) {
    static const stbi_io_callbacks callbacks = {stream_read, stream_skip, stream_is_done};
    Stream stream = {.rest = file};
    image->values = stbi_load_16_from_callbacks(&callbacks, &stream, &image->columns, &image->rows,
                                                &image->channels, 0);
    if (stream.ran_out) return fail(error, "the image is cut short, at byte %zu", file.length);
    if (!image->values) return fail_decoding(error);
    if (slice_starts_with(file, "P") && swaps_pgm_bytes())
        for (size_t i = 0; i < pixel_count(image) * image->channels; i++)
            image->values[i] = (uint16_t)(image->values[i] << 8 | image->values[i] >> 8);
    return true;
}

/* The number of the only bit that is set, or -1. */
static int only_bit(unsigned bits) {
    for (int bit = 0; bit < 4; bit++)
        if (bits == 1U << bit) return bit;
    return -1;
}

/* The channel that holds the heights alone, or -1. Luminance would flatten them. */
static int height_channel(const Image *image) {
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

static bool decode(void *context, Bytes *result, Error *error) {
    Slice file = bytes_slice(context);
    Image image;
    if (!admit(file, error) || !load_image(file, &image, error)) return false;
    int channel = height_channel(&image);
    for (size_t i = 0; i < pixel_count(&image); i++) {
        const uint16_t *pixel = &image.values[i * image.channels];
        image.values[i] = channel < 0 ? luminance(pixel) : pixel[channel];
    }
    Extent extent = {image.columns, image.rows};
    Slice levels = {(const char *)image.values, pixel_count(&image) * sizeof *image.values};
    return bytes_append(result, (Slice){(const char *)&extent, sizeof extent}, error) &&
           bytes_append(result, levels, error);
}

typedef struct {
    const char *levels;
    size_t columns;
    double height;
} Samples;

static double height_at(const void *context, uint32_t column, uint32_t row) {
    const Samples *samples = context;
    uint16_t level;
    memcpy(&level, samples->levels + (row * samples->columns + column) * sizeof level,
           sizeof level);
    return level * samples->height / WHITE;
}

static bool build(const Source *source, Slice decoded, Model *model, Error *error) {
    Extent extent = {0};
    if (decoded.length >= sizeof extent) memcpy(&extent, decoded.start, sizeof extent);
    if (extent.columns < 2 || extent.rows < 2 ||
        (decoded.length - sizeof extent) / sizeof(uint16_t) != (size_t)extent.columns * extent.rows)
        return fail(error, "the image is damaged");
    Samples samples = {decoded.start + sizeof extent, extent.columns, source->height};
    Heightfield field = {extent.columns, extent.rows, vec3_splat(0),
                         source->cell,   height_at,   &samples};
    mesh_release(model->mesh);
    model->mesh = mesh_heightfield(&field, error);
    return model->mesh;
}

bool read_heightmap(Source *source, Model *model, Error *error) {
    ChildJob job = {"the image decoder", decode, &source->bytes};
    Bytes decoded = {0};
    bool done =
        run_in_child(&job, &decoded, error) && build(source, bytes_slice(&decoded), model, error);
    ARRAY_FREE(&decoded);
    return done;
}
