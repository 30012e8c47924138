/* Moving textures. A texture that has a feed has no texels of its own: for each frame, the engine
 * asks the feed for a picture, and the shader samples that with the moving texture's sampler.
 *
 *     frag_texture camera = {.shape = {.width = 640, .height = 480}, .feed = &feed};
 *     frag_program_set_texture(program, "iChannel0", &camera, &error);
 *
 * <softfrag/clip.h> and <softfrag/sound.h> make such textures from video, frames and music. */
#ifndef SOFTFRAG_FEED_H
#define SOFTFRAG_FEED_H

#include <softfrag/descriptor.h>
#include <softfrag/texture.h>

typedef struct frag_feed_request {
    double time, fps; /* of the frame that is being prepared */
    frag_cpu cpu;     /* with no zeros; the feed may pass it to the library */
    frag_stop stop;
} frag_feed_request;

typedef struct frag_picture {
    const frag_texture *texture; /* of the moving texture's kind */
    double position;             /* seconds into the input, for iChannelTime */
    bool ended;                  /* the input is over, and this is what it shows afterwards */
} frag_picture;

/* Times mostly rise, but may repeat, skip or go back. Renders that run at once call at once. */
typedef struct frag_feed {
    frag_status (*acquire)(void *user, const frag_feed_request *request, frag_picture *picture,
                           frag_error *error);
    /* Optional. It follows each `acquire` that succeeds, and the texels must hold until then. One
     * render releases a picture before it asks for that of another time. */
    void (*release)(void *user, const frag_texture *texture);
    void *user;
} frag_feed;

#endif
