/* The part of wide.h that is written in NEON, whose registers each hold half of a Wide.
 * wide_plain.h says what each function does. */
#pragma once

#include <arm_neon.h>

#include "math/wide_types.h"

typedef union {
    Wide whole;
    float32x4_t halves[2];
} WideHalves;

WIDE_INLINE float32x4_t low_half(Wide wide) {
    return (WideHalves){wide}.halves[0];
}

WIDE_INLINE float32x4_t high_half(Wide wide) {
    return (WideHalves){wide}.halves[1];
}

WIDE_INLINE Wide wide_joined(float32x4_t low, float32x4_t high) {
    return (WideHalves){.halves = {low, high}}.whole;
}

WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    return wide_joined(float4_min(low_half(a), low_half(b)),
                       float4_min(high_half(a), high_half(b)));
}

WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    return wide_joined(float4_max(low_half(a), low_half(b)),
                       float4_max(high_half(a), high_half(b)));
}

WIDE_INLINE Wide wide_mul_add(Wide a, Wide b, Wide c) {
    return wide_joined(vfmaq_f32(low_half(c), low_half(a), low_half(b)),
                       vfmaq_f32(high_half(c), high_half(a), high_half(b)));
}

WIDE_INLINE Wide wide_sqrt(Wide wide) {
    return wide_joined(vsqrtq_f32(low_half(wide)), vsqrtq_f32(high_half(wide)));
}

WIDE_INLINE Wide wide_from_signed(int16x8_t shorts) {
    return wide_joined(vcvtq_f32_s32(vmovl_s16(vget_low_s16(shorts))),
                       vcvtq_f32_s32(vmovl_high_s16(shorts)));
}

WIDE_INLINE Wide wide_from_unsigned(uint16x8_t shorts) {
    return wide_joined(vcvtq_f32_u32(vmovl_u16(vget_low_u16(shorts))),
                       vcvtq_f32_u32(vmovl_high_u16(shorts)));
}

WIDE_INLINE Wide wide_from_shorts(const int16_t shorts[LANES]) {
    return wide_from_signed(vld1q_s16(shorts));
}

WIDE_INLINE Wide wide_from_unsigned_shorts(const uint16_t shorts[LANES]) {
    return wide_from_unsigned(vld1q_u16(shorts));
}

WIDE_INLINE Wide wide_from_bytes(const uint8_t bytes[LANES]) {
    return wide_from_unsigned(vmovl_u8(vld1_u8(bytes)));
}

WIDE_INLINE Wide wide_from_signed_bytes(const int8_t bytes[LANES]) {
    return wide_from_signed(vmovl_s8(vld1_s8(bytes)));
}

WIDE_INLINE void wide_from_points(const Vec3 *points, size_t stride, const Vec3 *origin,
                                  double scale, Wide axes[3]) {
    Float4 scaled[LANES], low[3], high[3];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++)
        scaled[lane] = float4_scaled(&points[lane * stride], origin, scale);
    float4_transpose(scaled, &low[0], &low[1], &low[2]);
    float4_transpose(scaled + 4, &high[0], &high[1], &high[2]);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) axes[axis] = wide_joined(low[axis], high[axis]);
}

WIDE_INLINE WideInt wide_at_most(Wide a, Wide b) {
    return (WideInt)wide_joined((float32x4_t)vcleq_f32(low_half(a), low_half(b)),
                                (float32x4_t)vcleq_f32(high_half(a), high_half(b)));
}

WIDE_INLINE WideInt wide_below(Wide a, Wide b) {
    return (WideInt)wide_joined((float32x4_t)vcltq_f32(low_half(a), low_half(b)),
                                (float32x4_t)vcltq_f32(high_half(a), high_half(b)));
}

WIDE_INLINE WideInt wide_exceeds(Wide a, Wide b) {
    return ~wide_at_most(a, b);
}

WIDE_INLINE uint16x8_t upper_halves(WideInt lanes) {
    return vuzp2q_u16((uint16x8_t)low_half((Wide)lanes), (uint16x8_t)high_half((Wide)lanes));
}

WIDE_INLINE unsigned wide_bits(WideInt mask) {
    return vaddvq_u16(vcltzq_s16((int16x8_t)upper_halves(mask)) &
                      (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128});
}

/* The table is of bytes, so each lane asks for four in a row. */
WIDE_INLINE float32x4_t pick_four(uint8x16x2_t table, float32x4_t sources) {
    return (float32x4_t)vqtbl2q_u8(
        table, (uint8x16_t)(((uint32x4_t)sources & 7) * 0x04040404 + 0x03020100));
}

WIDE_INLINE Wide wide_pick(Wide wide, WideInt sources) {
    uint8x16x2_t table = {{(uint8x16_t)low_half(wide), (uint8x16_t)high_half(wide)}};
    return wide_joined(pick_four(table, low_half((Wide)sources)),
                       pick_four(table, high_half((Wide)sources)));
}

WIDE_INLINE Wide wide_abs(Wide wide) {
    return wide_joined(vabsq_f32(low_half(wide)), vabsq_f32(high_half(wide)));
}

WIDE_INLINE Wide wide_times_sign(Wide wide, Wide sign) {
    return (Wide)((WideInt)wide ^ ((WideInt)sign & INT32_MIN));
}

WIDE_INLINE unsigned wide_least_lane(WideInt lanes) {
    uint16x8_t upper = upper_halves(lanes),
               others = ~vceqq_u16(upper, vdupq_n_u16(vminvq_u16(upper)));
    return vminvq_u16(others | (uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7});
}
