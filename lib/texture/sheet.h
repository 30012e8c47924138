/* Making a cubemap from one image that holds a whole sky. */
#ifndef FRAG_TEXTURE_SHEET_H
#define FRAG_TEXTURE_SHEET_H

#include <softfrag/texture.h>

/* An image that is used from the top down. If it lies in a mapping of its own, the used rows go
 * back to the system as the faces fill, so the sky is never in memory twice. */
typedef struct sky_sheet {
    frag_image image;
    char *mapped, *mapped_end; /* what is left of the mapping; NULL for someone else's memory */
} sky_sheet;

/* Says that the rows above this one will not be read again. */
void frag_sheet_release(sky_sheet *sheet, int row);

frag_status frag_sheet_load(frag_texture *cube, const char *path, frag_cpu cpu, frag_error *error);

/* Fills the full-size faces from an equirectangular panorama, whose middle looks along +Z. */
frag_status frag_panorama_project(const frag_texture *cube, sky_sheet *sheet, frag_cpu cpu,
                                  frag_error *error);

#endif
