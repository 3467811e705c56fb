#include "index/cells.h"

#include "base/assert.h"
#include "base/pages.h"
#include "index/nearest_queries.h"

enum { SIZED_BYTE_LIMIT = 512 << 20 };

void *cells_new(Index *index, size_t size, Error *error) {
    IndexCells *cells = calloc(1, size);
    if (!cells) {
        fail_memory(error);
        return NULL;
    }
    cells->frame = frame_around(index->mesh->bounds);
    cells->rounding = float4_splat(
        (float)(ROUNDING_REACH * (index->magnitude * cells->frame.scale + LONGEST_PROBE)));
    index->data = cells;
    index->bytes += size;
    return cells;
}

void cells_free(IndexCells *cells) {
    free(cells->packets);
    ARRAY_FREE(&cells->first_packets);
    ARRAY_FREE(&cells->boxes);
    free(cells);
}

bool cells_add(IndexCells *cells, LeafList *leaves, TriangleSpan leaf, const Box *box,
               uint32_t *first_packet) {
    ASSERT(leaf.count > 0);
    *first_packet = (uint32_t)cells->packet_count;
    cells->packet_count += packets_for(leaf.count);
    return ARRAY_PUSH(leaves, leaf) && ARRAY_PUSH(&cells->first_packets, *first_packet) &&
           (!box || ARRAY_PUSH(&cells->boxes, *box));
}

static inline void fill_lane(Packet *packet, size_t lane, const Float4 corners[3], Float4 origin) {
    Int4 a = float4_truncated((corners[0] - origin) * packet->per_step + 0.5F);
    Int4 ab = float4_truncated((corners[1] - origin) * packet->per_step + 0.5F) - a;
    Int4 ac = float4_truncated((corners[2] - origin) * packet->per_step + 0.5F) - a;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        packet->a[axis][lane] = (Steps)a[axis];
        packet->ab[axis][lane] = (Steps)ab[axis];
        packet->ac[axis][lane] = (Steps)ac[axis];
    }
}

/* An empty lane repeats the last triangle, which keeps the packet's bounds as they are. */
static void fill_packet(Packet *packet, const Index *index, const uint32_t *triangles,
                        size_t left) {
    const IndexCells *cells = index->data;
    Float4 points[PACKET_SIZE][3];
    FloatBox bounds = float_box_empty();
    for (size_t lane = 0; lane < PACKET_SIZE; lane++) {
        packet->triangles[lane] = triangles[lane < left ? lane : left - 1];
        for (int corner = 0; corner < 3; corner++) {
            Float4 point =
                frame_corner(&cells->frame, index->mesh, packet->triangles[lane], corner);
            bounds = float_box_union(bounds, (FloatBox){point, point});
            points[lane][corner] = point;
        }
    }
    Float4 size = bounds.max - bounds.min;
    float longest = greater_float(greater_float(size[0], size[1]), size[2]);
    packet->per_step = (STEP_LIMIT - 1) / (longest + 0x1p-20F);
    packet->flags &= ~(uint32_t)PACKET_FLAGS;
    packet->flags |= left < PACKET_SIZE ? (1U << left) - 1 : PACKET_LANES;
    packet->flags |= left <= PACKET_SIZE ? PACKET_ENDS_CELL : 0;
    memcpy(packet->origin, &bounds.min, sizeof packet->origin);
    for (size_t lane = 0; lane < PACKET_SIZE; lane++)
        fill_lane(packet, lane, points[lane], bounds.min);
}

typedef struct {
    const Index *index;
    const TriangleSpan *leaves;
    const uint32_t *triangles;
} CellFilling;

static void fill_cells(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const CellFilling *filling = context;
    const IndexCells *cells = filling->index->data;
    for (size_t cell = begin; cell < end; cell++) {
        TriangleSpan leaf = filling->leaves[cell];
        Packet *packet = &cells->packets[cells->first_packets.items[cell]];
        for (size_t done = 0; done < leaf.count; done += PACKET_SIZE)
            fill_packet(packet++, filling->index, filling->triangles + leaf.first + done,
                        leaf.count - done);
    }
}

bool cells_fill(Index *index, const LeafList *leaves, const uint32_t *triangles) {
    IndexCells *cells = index->data;
    if (!leaves->count) return true;
    cells->packets = allocate_table(cells->packet_count * sizeof(Packet));
    if (!cells->packets) return false;
    team_for(index->team, leaves->count, 64, fill_cells,
             &(CellFilling){index, leaves->items, triangles});
    index->bytes += cells->packet_count * sizeof(Packet) + cells->boxes.capacity * sizeof(Box) +
                    cells->first_packets.capacity * sizeof(uint32_t);
    return true;
}

size_t cells_fitted_budget(const Mesh *mesh) {
    return 126 * mesh->faces.count + cell_bytes(1);
}

size_t cells_byte_limit(const Mesh *mesh) {
    return cells_fitted_budget(mesh) + SIZED_BYTE_LIMIT;
}

/* Measured in cells, a triangle touches at least as many as it is long, or as its shadow covers. */
bool cells_too_fine(const Mesh *mesh, Vec3 size, double count) {
    Vec3 scale =
        vec3(1 / greater(size.x, 1e-30), 1 / greater(size.y, 1e-30), 1 / greater(size.z, 1e-30));
    double listings = 0;
    for (uint32_t number = 0; number < mesh->faces.count; number++) {
        Triangle triangle = mesh_triangle(mesh, number);
        Vec3 ab = vec3_mul(vec3_sub(triangle.b, triangle.a), scale);
        Vec3 ac = vec3_mul(vec3_sub(triangle.c, triangle.a), scale);
        double length = greater(vec3_magnitude(ab), vec3_magnitude(ac));
        listings += greater(length, vec3_magnitude(vec3_cross(ab, ac)) / 2);
    }
    double bytes =
        listings * sizeof(Packet) / PACKET_SIZE + lesser(listings, count) * (double)cell_bytes(1);
    return bytes > (double)cells_fitted_budget(mesh) + 0.6 * SIZED_BYTE_LIMIT;
}

/* The padding outweighs the test's rounding, so a triangle between two cells is in at least one. */
bool cell_touches(const Index *index, Box box, uint32_t triangle) {
    Triangle corners = mesh_triangle(index->mesh, triangle);
    return triangle_touches_box(&corners, box_padded(box, vec3_splat(0x1p-46 * index->magnitude)));
}

size_t cells_count(const Index *index) {
    return ((const IndexCells *)index->data)->first_packets.count;
}

static bool list_triangles(const Packet *packet, TriangleList *triangles) {
    do {
        for (unsigned lane = 0; lane < packet_count(packet); lane++)
            if (!ARRAY_PUSH(triangles, packet->triangles[lane])) return false;
    } while (!packet_ends_cell(packet++));
    return true;
}

bool cells_describe(const Index *index, size_t number, Box *box, TriangleList *triangles) {
    const IndexCells *cells = index->data;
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

void cells_trace(const IndexCells *cells, uint32_t first_packet, Trace *trace) {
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
