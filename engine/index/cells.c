#include "index/cells.h"

#include "base/parallel.h"
#include "index/kernels/kernels.h"

static Frame frame_around(Box bounds) {
    if (box_is_empty(bounds)) return (Frame){.scale = 1};
    return (Frame){box_center(bounds), 2 / greater(vec3_magnitude(box_size(bounds)), 1e-9)};
}

void *cells_new(Index *index, size_t size, const IndexOptions *options, Error *error) {
    Cells *cells = calloc(1, size);
    if (!cells) {
        fail_memory(error);
        return NULL;
    }
    cells->frame = frame_around(index->mesh->bounds);
    cells->kernels = options->plain ? &PLAIN_KERNELS : fastest_kernels();
    index->data = cells;
    index->bytes += size;
    return cells;
}

void cells_free(Cells *cells) {
    free(cells->packets);
    ARRAY_FREE(&cells->first_packets);
    ARRAY_FREE(&cells->boxes);
    free(cells);
}

bool cells_add(Cells *cells, LeafList *leaves, Leaf leaf, const Box *box, uint32_t *first_packet) {
    *first_packet = (uint32_t)cells->packet_count;
    cells->packet_count += packets_for(leaf.count);
    return ARRAY_PUSH(leaves, leaf) && ARRAY_PUSH(&cells->first_packets, *first_packet) &&
           (!box || ARRAY_PUSH(&cells->boxes, *box));
}

/* An empty lane repeats the last triangle, which keeps the packet's bounds as they are. */
static void fill_packet(Packet *packet, const Index *index, const uint32_t *triangles,
                        size_t left) {
    const Cells *cells = index->data;
    for (size_t lane = 0; lane < PACKET_SIZE; lane++) {
        uint32_t number = triangles[lane < left ? lane : left - 1];
        const Face *face = &index->mesh->faces.items[number];
        for (int corner = 0; corner < 3; corner++) {
            Vec3 vertex = index->mesh->vertices.items[face->corners[corner]];
            Vec3 point = frame_point(&cells->frame, vertex);
            packet->corners[corner][0][lane] = (float)point.x;
            packet->corners[corner][1][lane] = (float)point.y;
            packet->corners[corner][2][lane] = (float)point.z;
        }
        packet->triangles[lane] = lane < left ? (int32_t)number : -1;
    }
    if (left > PACKET_SIZE) packet->triangles[0] |= PACKET_CONTINUES;
}

typedef struct {
    const Index *index;
    const Leaf *leaves;
    const uint32_t *triangles;
} Filling;

static void fill_cells(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Filling *filling = context;
    const Cells *cells = filling->index->data;
    for (size_t cell = begin; cell < end; cell++) {
        Leaf leaf = filling->leaves[cell];
        Packet *packet = &cells->packets[cells->first_packets.items[cell]];
        for (size_t done = 0; done < leaf.count; done += PACKET_SIZE)
            fill_packet(packet++, filling->index, filling->triangles + leaf.first + done,
                        leaf.count - done);
    }
}

bool cells_fill(Index *index, const LeafList *leaves, const uint32_t *triangles, int threads) {
    Cells *cells = index->data;
    if (!leaves->count) return true;
    cells->packets = aligned_alloc(CACHE_LINE, cells->packet_count * sizeof(Packet));
    if (!cells->packets) return false;
    parallel_for(leaves->count, 512, threads, fill_cells,
                 &(Filling){index, leaves->items, triangles});
    index->bytes += cells->packet_count * sizeof(Packet) + cells->boxes.capacity * sizeof(Box) +
                    cells->first_packets.capacity * sizeof(uint32_t);
    return true;
}

size_t cells_fitted_budget(const Mesh *mesh) {
    return 132 * mesh->faces.count + cell_bytes(1);
}

size_t cells_byte_limit(const Mesh *mesh) {
    return cells_fitted_budget(mesh) + ((size_t)512 << 20);
}

/* The padding outweighs the test's rounding, so a triangle between two cells is in at least one. */
bool cell_touches(const Index *index, Box box, uint32_t triangle) {
    Triangle corners = mesh_triangle(index->mesh, triangle);
    return triangle_touches_box(&corners, box_padded(box, vec3_splat(0x1p-46 * index->magnitude)));
}

size_t cells_count(const Index *index) {
    return ((const Cells *)index->data)->first_packets.count;
}

static bool list_triangles(const Packet *packet, TriangleList *triangles) {
    do {
        for (int lane = 0; lane < PACKET_SIZE && packet->triangles[lane] >= 0; lane++)
            if (!ARRAY_PUSH(triangles, packet_triangle(packet, lane))) return false;
    } while (packet++->triangles[0] & PACKET_CONTINUES);
    return true;
}

bool cells_describe(const Index *index, size_t number, Box *box, TriangleList *triangles) {
    const Cells *cells = index->data;
    size_t first = triangles->count;
    if (!list_triangles(&cells->packets[cells->first_packets.items[number]], triangles))
        return false;
    *box = cells->boxes.count ? cells->boxes.items[number] : box_empty();
    for (size_t i = first; i < triangles->count && !cells->boxes.count; i++) {
        Triangle triangle = mesh_triangle(index->mesh, triangles->items[i]);
        *box = box_union(*box, triangle_bounds(&triangle));
    }
    return true;
}

void cells_trace(const Cells *cells, uint32_t first_packet, Trace *trace) {
    size_t low = 0, high = cells->first_packets.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (cells->first_packets.items[middle] < first_packet)
            low = middle + 1;
        else
            high = middle;
    }
    trace_add_cell(trace, (uint32_t)low);
    if (!list_triangles(&cells->packets[first_packet], trace->triangles))
        trace->out_of_memory = true;
}
