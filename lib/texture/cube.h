/* How a cubemap's faces meet. */
#ifndef FRAG_TEXTURE_CUBE_H
#define FRAG_TEXTURE_CUBE_H

#include <softfrag/texture.h>

enum { POS_X, NEG_X, POS_Y, NEG_Y, POS_Z, NEG_Z, FACE_COUNT };

typedef struct face_texel {
    int face, x, y;
} face_texel;

/* A square's sides, clockwise. */
enum { TOP, RIGHT, BOTTOM, LEFT, SIDE_COUNT };

/* Texel `along` of a side, counted clockwise, `depth` texels in from it; -1 is in the border. */
face_texel frag_cube_side(int face, int side, int along, int depth, int size);

/* The face and side that touch a side. Clockwise on one is anticlockwise on the other. */
typedef struct face_side {
    int face, side;
} face_side;

extern const face_side frag_cube_neighbors[FACE_COUNT][SIDE_COUNT];

void frag_cube_fill_borders(const frag_texture *cube, int level);

/* Turns the top and the bottom face clockwise by so many quarters, as their names suggest; or, if
 * that leaves seams and another arrangement has none, makes that one. */
void frag_cube_arrange(const frag_texture *cube, int top_turns, int bottom_turns);

/* Leaves faces that were cut from a strip in OpenGL's order, unless that has seams and another has
 * none. */
void frag_cube_arrange_strip(const frag_texture *cube);

/* Turns one full-size face clockwise, in place. */
void frag_cube_turn(const frag_texture *cube, int face, int turns);

#endif
