/* The samples of a heightmap, and the readers of the formats that stb_image lacks or misreads. */
#pragma once

#include "import/bytes.h"

typedef struct {
    uint16_t *values; /* Row by row, with a pixel's channels together. The caller frees them. */
    int columns, rows, channels;
    unsigned white;
} HeightImage;

bool check_heightmap_size(long long columns, long long rows, Error *error);

/* Each fills a zeroed image. A zero byte follows the file. */
bool decode_pnm(const Bytes *file, HeightImage *image, Error *error);
bool decode_psd(const Bytes *file, HeightImage *image, Error *error);
bool decode_raw(const Bytes *file, HeightImage *image, Error *error);
