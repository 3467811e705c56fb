/* The leaves of an index: lists of triangles, with a rough copy of each, eight to a packet. */
#pragma once

#include "base/prefetch.h"
#include "index/frame.h"
#include "index/strategy.h"

enum { PACKET_SIZE = 8 };

/* With twelve bits, floats hold the cross product of two edges exactly. */
typedef int16_t Steps;
enum { STEP_LIMIT = 4095 };

/* Each triangle as a corner and two edges, by axis. The corners that these lead to are within half
 * a step of the true ones. So coarse a copy lets few more triangles through to the exact tests, and
 * fits three cache lines.
 *
 * A cell's packets follow each other, and only its last can have empty lanes. */
typedef struct {
    _Alignas(CACHE_LINE) Steps a[3][PACKET_SIZE];
    Steps ab[3][PACKET_SIZE], ac[3][PACKET_SIZE];
    float origin[3]; /* In the frame. */

    /* The number of steps is ours to choose, so its last bits can say something else too. */
    union {
        float per_step;
        uint32_t flags;
    };
    uint32_t triangles[PACKET_SIZE];
} Packet;

enum { PACKET_LANES = 0xff, PACKET_ENDS_CELL = 0x100, PACKET_FLAGS = 0x1ff };

/* A bit for each lane that is filled. */
static inline unsigned packet_lanes(const Packet *packet) {
    return packet->flags & PACKET_LANES;
}

static inline unsigned packet_count(const Packet *packet) {
    return (unsigned)__builtin_popcount(packet_lanes(packet));
}

static inline bool packet_ends_cell(const Packet *packet) {
    return packet->flags & PACKET_ENDS_CELL;
}

static inline size_t packets_for(size_t triangles) {
    return (triangles + PACKET_SIZE - 1) / PACKET_SIZE;
}

/* In the frame. Floats can follow a line that starts near the mesh and ends this far away. */
#define LONGEST_PROBE 0x1p16F

/* A strategy's data begins with this, so that the functions below can serve in its Strategy. */
typedef struct {
    IndexFrame frame;
    Float4 rounding; /* The reach of a point that moves no further than LONGEST_PROBE. */
    Packet *packets;
    size_t packet_count;
    ARRAY(uint32_t) first_packets; /* By cell, so rising. */
    ARRAY(Box) boxes;              /* By cell. If there are none, each fits its triangles. */
} IndexCells;

/* Makes the index's data: `size` zeroed bytes, but for the IndexCells at their start. */
void *cells_new(Index *index, size_t size, Error *error);
void cells_free(IndexCells *cells);

/* A cell whose packets are yet to be made. */
typedef struct {
    uint32_t first, count; /* A stretch of some list of triangles. */
} TriangleSpan;

typedef ARRAY(TriangleSpan) LeafList;

/* Appends a cell of one or more triangles, and tells where its packets will be. `box` may be NULL.
 */
bool cells_add(IndexCells *cells, LeafList *leaves, TriangleSpan leaf, const Box *box,
               uint32_t *first_packet);

/* Makes the packets, once every cell is added, and books their memory to the index. */
bool cells_fill(Index *index, const LeafList *leaves, const uint32_t *triangles);

/* What a cell of so many triangles costs, box included. */
static inline size_t cell_bytes(size_t triangles) {
    return triangles ? packets_for(triangles) * sizeof(Packet) + sizeof(Box) + sizeof(uint32_t) : 0;
}

/* Cells that divide space list a triangle more than once. Their cost may reach the first of these
 * where Carom sizes them, and the second where the user does. */
size_t cells_fitted_budget(const Mesh *mesh);
size_t cells_byte_limit(const Mesh *mesh);

/* Whether so many cells of this size are bound to take too much memory. It takes one pass, where
 * reaching the limit on bytes may take many seconds. */
bool cells_too_fine(const Mesh *mesh, Vec3 size, double count);

/* Whether a cell of space lists the triangle. */
bool cell_touches(const Index *index, Box box, uint32_t triangle);

size_t cells_count(const Index *index);
bool cells_describe(const Index *index, size_t number, Box *box, TriangleList *triangles);

/* Records the visit, and the triangles of the cell that begins with this packet. */
void cells_trace(const IndexCells *cells, uint32_t first_packet, Trace *trace);
