/* An enum for each CHOICE row. The row TERRAIN_SHAPE with the choices (FLIGHT, ISLAND) gives
 *
 *     enum TERRAIN_SHAPE { TERRAIN_SHAPE_FLIGHT, TERRAIN_SHAPE_ISLAND };
 *     enum { TERRAIN_SHAPE_COUNT = 2 };
 */
#pragma once

/* CHOICES_EACH(apply, ID, (A, B)) is apply(ID, A) apply(ID, B), for up to 20 choices. */
#define CHOICES_EACH(apply, id, list) EACH_OF(CHOICES_COUNT list, apply, id, EACH_UNWRAP list)

// clang-format off
#define CHOICES_COUNT(...) \
    EACH_PICK(__VA_ARGS__, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define EACH_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, count, ...) count
#define EACH_UNWRAP(...) __VA_ARGS__
#define EACH_OF(count, ...) EACH_COUNTED(count, __VA_ARGS__)
#define EACH_COUNTED(count, ...) EACH_##count(__VA_ARGS__)
#define EACH_1(apply, id, first) apply(id, first)
#define EACH_2(apply, id, first, ...) apply(id, first) EACH_1(apply, id, __VA_ARGS__)
#define EACH_3(apply, id, first, ...) apply(id, first) EACH_2(apply, id, __VA_ARGS__)
#define EACH_4(apply, id, first, ...) apply(id, first) EACH_3(apply, id, __VA_ARGS__)
#define EACH_5(apply, id, first, ...) apply(id, first) EACH_4(apply, id, __VA_ARGS__)
#define EACH_6(apply, id, first, ...) apply(id, first) EACH_5(apply, id, __VA_ARGS__)
#define EACH_7(apply, id, first, ...) apply(id, first) EACH_6(apply, id, __VA_ARGS__)
#define EACH_8(apply, id, first, ...) apply(id, first) EACH_7(apply, id, __VA_ARGS__)
#define EACH_9(apply, id, first, ...) apply(id, first) EACH_8(apply, id, __VA_ARGS__)
#define EACH_10(apply, id, first, ...) apply(id, first) EACH_9(apply, id, __VA_ARGS__)
#define EACH_11(apply, id, first, ...) apply(id, first) EACH_10(apply, id, __VA_ARGS__)
#define EACH_12(apply, id, first, ...) apply(id, first) EACH_11(apply, id, __VA_ARGS__)
#define EACH_13(apply, id, first, ...) apply(id, first) EACH_12(apply, id, __VA_ARGS__)
#define EACH_14(apply, id, first, ...) apply(id, first) EACH_13(apply, id, __VA_ARGS__)
#define EACH_15(apply, id, first, ...) apply(id, first) EACH_14(apply, id, __VA_ARGS__)
#define EACH_16(apply, id, first, ...) apply(id, first) EACH_15(apply, id, __VA_ARGS__)
#define EACH_17(apply, id, first, ...) apply(id, first) EACH_16(apply, id, __VA_ARGS__)
#define EACH_18(apply, id, first, ...) apply(id, first) EACH_17(apply, id, __VA_ARGS__)
#define EACH_19(apply, id, first, ...) apply(id, first) EACH_18(apply, id, __VA_ARGS__)
#define EACH_20(apply, id, first, ...) apply(id, first) EACH_19(apply, id, __VA_ARGS__)
// clang-format on

#define CHOICE_CONSTANT(id, choice) id##_##choice,
#define CHOICE(scope, id, address, list, ...)            \
    enum id { CHOICES_EACH(CHOICE_CONSTANT, id, list) }; \
    enum { id##_COUNT = CHOICES_COUNT list };
#include "schema/table/all.def"
