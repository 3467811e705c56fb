#include "index/kernels/grid_walk.h"
#include "index/kernels/kernels.h"
#include "index/kernels/occupancy_batch.h"
#include "index/kernels/tile_batch.h"
#include "index/kernels/tree_batch.h"
#include "index/kernels/tree_ray.h"

const Kernels PLAIN_KERNELS = KERNEL_TABLE;
