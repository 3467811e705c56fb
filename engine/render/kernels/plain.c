#include "render/kernels/fill.h"
#include "render/kernels/kernels.h"
#include "render/kernels/shade_area.h"

const PixelKernels PLAIN_PIXEL_KERNELS = {fill, farthest, shade_area};
