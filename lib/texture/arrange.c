/* Words such as "left" and "top" do not settle where a face goes or how it is turned: tools
 * disagree, as they do about the order of a strip. The texels settle it, since only the right
 * arrangement has no seams. */
#include "core/util.h"
#include "texture/cube.h"
#include "texture/texels.h"

#include <math.h>
#include <string.h>

/* Smaller faces have too few texels to tell a seam from chance. */
enum { SMALLEST_TO_JUDGE = 16, MOST_SAMPLES = 256 };

static char *address_of(const frag_texture *cube, face_texel at) {
    return texel_address(cube, 0, at.face, at.x, at.y);
}

/* The mean difference between two texels, in 0..1, with HDR highlights tamed. */
static float difference(const frag_texture *cube, face_texel a, face_texel b) {
    frag_format format = cube->shape.format;
    texel gap = texel_load(format, address_of(cube, a)) - texel_load(format, address_of(cube, b));
    float white = format == FRAG_RGBA8 ? 255 : format == FRAG_RGBA16 ? 65535 : 1;
    return fminf((fabsf(gap[0]) + fabsf(gap[1]) + fabsf(gap[2])) / (3 * white), 1);
}

/* Which stored face belongs in each place, and by how many quarters it turns clockwise. */
typedef struct cube_arrangement {
    int source[FACE_COUNT], turns[FACE_COUNT];
} cube_arrangement;

typedef struct fit {
    float seams;     /* the mean step across the twelve edges */
    float roughness; /* the mean step from the edges to the texels just inside */
} fit;

/* The stored side that an arrangement puts in a place. */
static face_side stored_side(const cube_arrangement *arrangement, face_side place) {
    return (face_side){arrangement->source[place.face],
                       (place.side + SIDE_COUNT - arrangement->turns[place.face]) % SIDE_COUNT};
}

static fit measure(const frag_texture *cube, const cube_arrangement *arrangement) {
    int size = cube->shape.width, step = size / MOST_SAMPLES + 1, count = 0;
    fit sum = {0};
    for (int edge = 0; edge < FACE_COUNT * SIDE_COUNT; edge++) {
        face_side place = {edge / SIDE_COUNT, edge % SIDE_COUNT};
        face_side facing = frag_cube_neighbors[place.face][place.side];
        if (facing.face < place.face) continue;
        face_side a = stored_side(arrangement, place), b = stored_side(arrangement, facing);
        for (int i = 0; i < size; i += step, count++) {
            face_texel here = frag_cube_side(a.face, a.side, i, 0, size);
            sum.seams +=
                difference(cube, here, frag_cube_side(b.face, b.side, size - 1 - i, 0, size));
            sum.roughness += difference(cube, here, frag_cube_side(a.face, a.side, i, 1, size));
        }
    }
    return (fit){sum.seams / (float)count, sum.roughness / (float)count};
}

/* The front stays in front and the top on top. That leaves the left and right either way round,
 * and four turns each of the top and the bottom. */
enum { VARIANT_COUNT = 2 * 4 * 4 };

static cube_arrangement variant(cube_arrangement of, int index) {
    of.turns[POS_Y] = (of.turns[POS_Y] + index) % 4;
    of.turns[NEG_Y] = (of.turns[NEG_Y] + index / 4) % 4;
    if (index >= 16) {
        int right = of.source[POS_X];
        of.source[POS_X] = of.source[NEG_X];
        of.source[NEG_X] = right;
    }
    return of;
}

static cube_arrangement best_variant(const frag_texture *cube, cube_arrangement of) {
    cube_arrangement best = of;
    float least = measure(cube, &of).seams;
    for (int i = 1; i < VARIANT_COUNT; i++) {
        cube_arrangement other = variant(of, i);
        float seams = measure(cube, &other).seams;
        if (seams < least) best = other, least = seams;
    }
    return best;
}

static bool is_seamless(fit f) { return f.seams <= 3 * f.roughness + 3.0f / 255; }

/* Takes the other arrangement only if it is clearly right: six unrelated pictures fit no way round,
 * and noise fits every way. */
static void consider(const frag_texture *cube, cube_arrangement *chosen, cube_arrangement other) {
    fit others = measure(cube, &other);
    if (is_seamless(others) && others.seams < 0.85f * measure(cube, chosen).seams) *chosen = other;
}

static void swap_faces(const frag_texture *cube, int one, int other) {
    const size_t length = (size_t)cube->shape.width * texel_size(cube->shape.format);
    for (int y = 0; y < cube->shape.height; y++) {
        char *a = texel_address(cube, 0, one, 0, y), *b = texel_address(cube, 0, other, 0, y);
        char spare[1024];
        for (size_t at = 0; at < length; at += sizeof spare) {
            size_t size = length - at < sizeof spare ? length - at : sizeof spare;
            memcpy(spare, a + at, size), memcpy(a + at, b + at, size), memcpy(b + at, spare, size);
        }
    }
}

static void rearrange(const frag_texture *cube, cube_arrangement to) {
    for (int place = 0; place < FACE_COUNT; place++) {
        /* If the wanted face was in an earlier place, follow the swaps that have moved it. */
        int from = to.source[place];
        while (from < place) from = to.source[from];
        if (from != place) swap_faces(cube, place, from);
        frag_cube_turn(cube, place, to.turns[place]);
    }
}

static const cube_arrangement as_stored = {.source = {POS_X, NEG_X, POS_Y, NEG_Y, POS_Z, NEG_Z}};

void frag_cube_arrange(const frag_texture *cube, int top_turns, int bottom_turns) {
    cube_arrangement chosen = as_stored;
    chosen.turns[POS_Y] = top_turns, chosen.turns[NEG_Y] = bottom_turns;
    if (cube->shape.width >= SMALLEST_TO_JUDGE) consider(cube, &chosen, best_variant(cube, chosen));
    rearrange(cube, chosen);
}

/* `order` has the initials of right, left, up, down, front and back. */
static cube_arrangement from_order(const char *order) {
    cube_arrangement arrangement = {0};
    for (int face = 0; face < FACE_COUNT; face++)
        arrangement.source[face] = (int)(strchr(order, "rludfb"[face]) - order);
    return arrangement;
}

/* Seams cannot tell which side is the front, so only the orders in use are tried, and all of them
 * with upright poles before any with turned ones. */
void frag_cube_arrange_strip(const frag_texture *cube) {
    static const char *const orders[] = {"rludfb", "frblud", "lfrbud", "frbldu", "bdflru"};
    if (cube->shape.width < SMALLEST_TO_JUDGE || is_seamless(measure(cube, &as_stored))) return;
    cube_arrangement chosen = as_stored;
    for (int i = 0; i < FRAG_COUNT(orders); i++) consider(cube, &chosen, from_order(orders[i]));
    for (int i = 0; i < FRAG_COUNT(orders); i++)
        consider(cube, &chosen, best_variant(cube, from_order(orders[i])));
    rearrange(cube, chosen);
}
