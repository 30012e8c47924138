/* What the model's draws and their fragment shader share. */
#ifndef EFFECTS_MODEL_PAINT_H
#define EFFECTS_MODEL_PAINT_H

#include <softfrag/effects.h>

/* Where each varying starts. The position and the normal are in view space. */
enum { MODEL_POSITION = 0, MODEL_NORMAL = 3, MODEL_UV = 6, MODEL_COLOR = 8, MODEL_VARYINGS = 11 };

/* From this opacity on, a fragment hides what is behind it. */
#define MODEL_SOLID 0.998f

/* The parameters of the two shaders below. */
typedef struct model_paint {
    const frag_material *material;
    bool faces;       /* it paints triangles, not lines or points */
    bool translucent; /* it discards the solid fragments, and not the translucent ones */
} model_paint;

/* The first is for materials that are solid all over, and never discards. */
extern const frag_shader frag_model_solid_painter, frag_model_painter;

#endif
