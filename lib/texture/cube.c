#include "texture/cube.h"

#include "core/util.h"
#include "texture/texels.h"

const face_side frag_cube_neighbors[FACE_COUNT][SIDE_COUNT] = {
    [POS_X] = {{POS_Y, RIGHT}, {NEG_Z, LEFT}, {NEG_Y, RIGHT}, {POS_Z, RIGHT}},
    [NEG_X] = {{POS_Y, LEFT}, {POS_Z, LEFT}, {NEG_Y, LEFT}, {NEG_Z, RIGHT}},
    [POS_Y] = {{NEG_Z, TOP}, {POS_X, TOP}, {POS_Z, TOP}, {NEG_X, TOP}},
    [NEG_Y] = {{POS_Z, BOTTOM}, {POS_X, BOTTOM}, {NEG_Z, BOTTOM}, {NEG_X, BOTTOM}},
    [POS_Z] = {{POS_Y, BOTTOM}, {POS_X, LEFT}, {NEG_Y, TOP}, {NEG_X, RIGHT}},
    [NEG_Z] = {{POS_Y, TOP}, {NEG_X, LEFT}, {NEG_Y, BOTTOM}, {POS_X, RIGHT}},
};

face_texel frag_cube_side(int face, int side, int along, int depth, int size) {
    switch (side) {
    case TOP: return (face_texel){face, along, depth};
    case RIGHT: return (face_texel){face, size - 1 - depth, along};
    case BOTTOM: return (face_texel){face, size - 1 - along, size - 1 - depth};
    default: return (face_texel){face, depth, size - 1 - along};
    }
}

static char *side_texel(const frag_texture *cube, int level, face_side of, int along, int depth) {
    face_texel at = frag_cube_side(of.face, of.side, along, depth, cube->levels[level].width);
    return texel_address(cube, level, at.face, at.x, at.y);
}

/* Only three texels meet at a cube's corner, so their mean stands in for the fourth. */
static void fill_corner(const frag_texture *cube, int level, face_side side) {
    frag_format format = texel_format(cube);
    texel sum = texel_load(format, side_texel(cube, level, side, 0, 0)) +
                texel_load(format, side_texel(cube, level, side, -1, 0)) +
                texel_load(format, side_texel(cube, level, side, 0, -1));
    texel_store(format, side_texel(cube, level, side, -1, -1), sum / 3);
}

void frag_cube_fill_borders(const frag_texture *cube, int level) {
    int size = cube->levels[level].width;
    for (int face = 0; face < FACE_COUNT; face++) {
        for (int side = 0; side < SIDE_COUNT; side++)
            for (int i = 0; i < size; i++)
                memcpy(side_texel(cube, level, (face_side){face, side}, i, -1),
                       side_texel(cube, level, frag_cube_neighbors[face][side], size - 1 - i, 0),
                       texel_size(cube->shape.format));
        for (int side = 0; side < SIDE_COUNT; side++)
            fill_corner(cube, level, (face_side){face, side});
    }
}

/* Rotates texel x, y of the top left quarter and its counterparts in the other three. */
static inline void turn_four(const frag_image *face, ptrdiff_t size, int x, int y, int turns) {
    const ptrdiff_t stride = face->stride, last = face->width - 1;
    char *const places[SIDE_COUNT] = {(char *)face->pixels + y * stride + x * size,
                                      (char *)face->pixels + x * stride + (last - y) * size,
                                      (char *)face->pixels + (last - y) * stride +
                                          (last - x) * size,
                                      (char *)face->pixels + (last - x) * stride + y * size};
    for (ptrdiff_t at = 0; at < size; at += 4) {
        uint32_t words[SIDE_COUNT];
        for (int i = 0; i < SIDE_COUNT; i++) memcpy(&words[i], places[i] + at, 4);
        for (int i = 0; i < SIDE_COUNT; i++) memcpy(places[(i + turns) & 3] + at, &words[i], 4);
    }
}

/* It works in narrow strips, because two of the four texels move along columns. */
void frag_cube_turn(const frag_texture *cube, int face, int turns) {
    enum { STRIP = 16 };
    const frag_image image = frag_texture_layer(cube, face);
    const int columns = (image.width + 1) / 2, size = (int)texel_size(image.format);
    for (int left = 0; turns != 0 && left < columns; left += STRIP)
        for (int y = 0; y < image.height / 2; y++)
            for (int x = left; x < frag_int_min(left + STRIP, columns); x++)
                turn_four(&image, size, x, y, turns);
}
