#include "index/kernels/grid_walk.h"
#include "index/kernels/kernels.h"
#include "index/kernels/tree_walk_many.h"

const Kernels PLAIN_KERNELS = KERNEL_TABLE;
