/* The exact test of one segment, for a triangle that it most likely hits.
 *
 * geometry/crossing.h gives each lane a query of its own, which wastes three lanes on a lone query.
 * Here the lanes are X, Y, Z and a zero, or else four different sums, and it takes a third of the
 * instructions. It does the operations of cross_plainly and describe_crossing in their order, so
 * the bits are theirs, and it leaves all but a plain hit to them. */
#pragma once

#include "geometry/crossing.h"
#include "geometry/mesh.h"

#ifdef WIDE_AVX2

REAL_INLINE Real xyz_load(const Vec3 *v) {
    return _mm256_maskload_pd(v->axis, _mm256_set_epi64x(0, -1, -1, -1));
}

REAL_INLINE void xyz_store(Vec3 *v, Real xyz) {
    _mm_storeu_pd(v->axis, _mm256_castpd256_pd128(xyz));
    v->z = xyz[2];
}

/* Y, Z, X. */
REAL_INLINE Real xyz_turned(Real xyz) {
    return _mm256_permute4x64_pd(xyz, 0xc9);
}

REAL_INLINE Real xyz_cross(Real a, Real b) {
    return xyz_turned(a * xyz_turned(b) - xyz_turned(a) * b);
}

/* (X + Y) + Z of each. */
REAL_INLINE Real xyz_sums(Real a, Real b, Real c, Real d) {
    Real ab = _mm256_hadd_pd(a, b), cd = _mm256_hadd_pd(c, d);
    return _mm256_blend_pd(ab, cd, 0xc) + _mm256_permute2f128_pd(ab, cd, 0x21);
}

/* The greatest lane of each. */
REAL_INLINE Real xyz_greatest(Real a, Real b, Real c, Real d) {
    Real ab = real_max(_mm256_unpacklo_pd(a, b), _mm256_unpackhi_pd(a, b));
    Real cd = real_max(_mm256_unpacklo_pd(c, d), _mm256_unpackhi_pd(c, d));
    return real_max(_mm256_blend_pd(ab, cd, 0xc), _mm256_permute2f128_pd(ab, cd, 0x21));
}

/* The vectors and sizes of a Facet and a Line. */
typedef struct {
    Real from, move, a, ab, ac, to_a, cross;
    double cross_size, terms, size, magnitude, to_a_size, length;
} Meeting;

REAL_INLINE Meeting meeting_of(const Segment *segment, const Vec3 *a, const Vec3 *b,
                               const Vec3 *c) {
    Meeting m = {.from = xyz_load(&segment->from), .a = xyz_load(a)};
    m.move = xyz_load(&segment->to) - m.from;
    m.ab = xyz_load(b) - m.a;
    m.ac = xyz_load(c) - m.a;
    m.to_a = m.a - m.from;
    m.cross = xyz_cross(m.ab, m.ac);
    Real cross = real_abs(m.cross), terms = real_abs(m.ab * xyz_turned(m.ac));
    Real products = xyz_greatest(cross, terms, cross, terms);
    Real sizes = xyz_greatest(real_max(real_abs(m.ab), real_abs(m.ac)), real_abs(m.a),
                              real_abs(m.to_a), real_abs(m.move));
    m.cross_size = products[0];
    m.terms = products[1];
    m.size = sizes[0];
    m.magnitude = sizes[1] + sizes[0];
    m.to_a_size = sizes[2];
    m.length = sizes[3];
    return m;
}

REAL_INLINE bool is_plain_hit(const Meeting *m, const Segment *segment) {
    Real about_a = xyz_cross(m->move, m->to_a);
    Real dots = xyz_sums(m->cross * m->move, m->cross * m->to_a, m->ac * about_a, m->ab * about_a);
    if (segment->front_only && dots[0] > 0) return false;
    dots = _mm256_xor_pd(dots, _mm256_and_pd(real_splat(dots[0]), real_splat(-0.0)));
    double rise = dots[0], depth = dots[1], weight_b = -dots[2], weight_c = dots[3];
    double extent = m->magnitude + m->to_a_size + m->length;
    double margin = SURFACE_EDGE_BANDS * (SURFACE_BAND * extent + segment->slack);
    return lesser(depth, rise - depth) > margin * m->cross_size &&
           lesser(rise - weight_b - weight_c, lesser(weight_b, weight_c)) >
               8 * margin * m->size * m->length &&
           rise > GRAZING_SLOPE * m->length * m->cross_size &&
           64 * m->cross_size > m->terms + SURFACE_LEAST_CROSS;
}

REAL_INLINE void describe_hit(const Meeting *m, double slack, Hit *hit) {
    Real upright = m->cross / m->cross_size + 0.0, part = real_abs(upright);
    Real dots =
        xyz_sums(upright * m->move, upright * m->to_a, upright * upright, m->move * m->move);
    Real lengths = real_sqrt(real_abs(dots)), rise = real_splat(dots[0]),
         fraction = real_splat(dots[1] / dots[0]);
    Truth front = rise < 0, is_exact = front & (xyz_sums(part, part, part, part) == 1);
    double stand_off = SURFACE_STAND_OFF * m->magnitude + 4 * slack + 0x1p-50 * m->to_a_size;
    Real travelled = real_max(fraction - stand_off / real_abs(rise), real_splat(0));
    Real point = m->from + m->move * real_choose(is_exact, fraction, travelled);
    Real length = real_splat(lengths[2]);
    xyz_store(&hit->point, real_choose(is_exact & (part == 1), m->a, point));
    xyz_store(&hit->normal, upright / real_choose(front, length, -length) + 0.0);
    hit->distance = fraction[0] * lengths[3];
    hit->fraction = fraction[0];
    hit->front = truth_bits(front) & 1;
    hit->on_edge = hit->start_solid = false;
    hit->depth = 0;
    hit->center = vec3_splat(0);
}

#endif

/* As segment_hits_triangle. */
REAL_INLINE bool segment_hits_face(const Segment *segment, const Mesh *mesh, uint32_t number,
                                   Hit *hit) {
#ifdef WIDE_AVX2
    const uint32_t *corners = mesh->faces.items[number].corners;
    const Vec3 *vertices = mesh->vertices.items;
    Meeting meeting =
        meeting_of(segment, &vertices[corners[0]], &vertices[corners[1]], &vertices[corners[2]]);
    if (__builtin_expect(is_plain_hit(&meeting, segment), true)) {
        describe_hit(&meeting, segment->slack, hit);
        return true;
    }
#endif
    Triangle triangle = mesh_triangle(mesh, number);
    return segment_hits_triangle(segment, &triangle, hit);
}
