/* The leaves of an index: lists of triangles, copied as floats, eight to a packet.
 *
 * The floats are in a frame in which the mesh fits between -1 and 1. So wherever the mesh is and
 * whatever its size, they are good to 2^-24, and a query that is padded by more misses nothing. */
#pragma once

#include "index/strategy.h"

enum { PACKET_SIZE = 8, CACHE_LINE = 64 };

typedef struct {
    Vec3 center;
    double scale;
} Frame;

static inline Vec3 frame_point(const Frame *frame, Vec3 point) {
    return vec3_scale(vec3_sub(point, frame->center), frame->scale);
}

/* A cell's packets follow each other, and only its last can have empty lanes. */
typedef struct {
    _Alignas(CACHE_LINE) float corners[3][3][PACKET_SIZE]; /* By corner, then axis. */
    int32_t triangles[PACKET_SIZE]; /* -1 in an empty lane. The first may carry PACKET_CONTINUES. */
} Packet;

enum { PACKET_CONTINUES = 1 << 30 };

static inline uint32_t packet_triangle(const Packet *packet, int lane) {
    return (uint32_t)packet->triangles[lane] & ~(uint32_t)PACKET_CONTINUES;
}

static inline size_t packets_for(size_t triangles) {
    return (triangles + PACKET_SIZE - 1) / PACKET_SIZE;
}

/* A strategy's data begins with this, so that the functions below can serve in its Strategy. */
typedef struct {
    Frame frame;
    const struct Kernels *kernels;
    Packet *packets;
    size_t packet_count;
    ARRAY(uint32_t) first_packets; /* By cell, so rising. */
    ARRAY(Box) boxes;              /* By cell. If there are none, each fits its triangles. */
} Cells;

/* Makes the index's data: `size` zeroed bytes, but for the Cells at their start. */
void *cells_new(Index *index, size_t size, const IndexOptions *options, Error *error);
void cells_free(Cells *cells);

/* A cell whose packets are yet to be made. */
typedef struct {
    uint32_t first, count; /* A stretch of some list of triangles. */
} Leaf;

typedef ARRAY(Leaf) LeafList;

/* Appends a cell of one or more triangles, and tells where its packets will be. `box` may be NULL.
 */
bool cells_add(Cells *cells, LeafList *leaves, Leaf leaf, const Box *box, uint32_t *first_packet);

/* Makes the packets, once every cell is added, and books their memory to the index. */
bool cells_fill(Index *index, const LeafList *leaves, const uint32_t *triangles, int threads);

/* What a cell of so many triangles costs, box included. */
static inline size_t cell_bytes(size_t triangles) {
    return triangles ? packets_for(triangles) * sizeof(Packet) + sizeof(Box) + sizeof(uint32_t) : 0;
}

/* Cells that divide space list a triangle more than once. Their cost may reach the first of these
 * where Carom sizes them, and the second where the user does. */
size_t cells_fitted_budget(const Mesh *mesh);
size_t cells_byte_limit(const Mesh *mesh);

/* Whether a cell of space lists the triangle. */
bool cell_touches(const Index *index, Box box, uint32_t triangle);

size_t cells_count(const Index *index);
bool cells_describe(const Index *index, size_t number, Box *box, TriangleList *triangles);

/* Records the visit, and the triangles of the cell that begins with this packet. */
void cells_trace(const Cells *cells, uint32_t first_packet, Trace *trace);
