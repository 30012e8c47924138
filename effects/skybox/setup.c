/* The skybox's parameters, and the work that is the same for a whole frame. */
#include "weather.h"

#include <softfrag/error.h>

#include <softfrag/shader.h>

#include <softfrag/lanes/table.h>
#include <softfrag/lanes/tone.h>

typedef frag_skybox_params params;

typedef struct frame_state {
    sky_weather weather;
    sky_model model;
    frag_raster *raster; /* NULL without a mesh */
} frame_state;

static frag_status refuse(frag_error *error, const char *reason) {
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "skybox: %s", reason);
}

static bool is_cubemap(const frag_texture *map) {
    return map->level_count > 0 && map->shape.kind == FRAG_TEXTURE_CUBE;
}

static frag_status check(const params *p, frag_error *error) {
    if ((p->sky && !is_cubemap(p->sky)) || (p->sky2 && !is_cubemap(p->sky2)))
        return refuse(error, "sky and sky2 must be cubemaps; load them with frag_cubemap_load");
    if (p->occluder.w < 0 || p->mesh_place.w < 0)
        return refuse(
            error,
            "the last number of occluder and of mesh_place is a radius, and cannot be negative");
    if (p->mesh && p->projection != FRAG_PROJECTION_PERSPECTIVE)
        return refuse(error, "a mesh needs projection=perspective");
    if (p->fancy && !(dot3(p->sun, p->sun) > 0))
        return refuse(error, "sun is a direction, so it cannot be 0,0,0; for no sun, set fancy=0");
    return FRAG_OK;
}

/* The cosine and sine. Whole turns come off in double, so a long run loses no precision, and
 * quarter turns are exact. */
static frag_vec2 turn_by(double angle) {
    double quarters = (round)(angle / 90);
    float rest = radians((float)(angle - 90 * quarters));
    frag_vec2 turn = {rest == 0 ? 1 : cos(rest), sin(rest)};
    for (int i = (int)(quarters - 4 * (floor)(quarters / 4)); i > 0; i--)
        turn = make2(-turn.y, turn.x);
    return turn;
}

static sky_camera camera_for(const params *p, const frag_frame *frame, int aa) {
    frag_vec2 yaw = turn_by((double)p->yaw), pitch = turn_by((double)p->pitch);
    float width = (float)frame->width, height = (float)frame->height;
    sky_camera camera = {p->projection, .right = {yaw.x, 0, -yaw.y},
                         .up = {-yaw.y * pitch.y, pitch.x, -yaw.x * pitch.y},
                         .forward = {yaw.y * pitch.x, pitch.y, yaw.x * pitch.x},
                         .center = {width / 2, height / 2}};
    if (p->projection == FRAG_PROJECTION_PERSPECTIVE) {
        camera.pixel_step = 2 * tan(radians(p->fov) / 2) / height;
    } else if (p->projection == FRAG_PROJECTION_EQUIRECT) {
        camera.pixel_step = FRAG_PI / min(width / 2, height);
    } else {
        camera.layout = frag_cubemap_layout(p->projection == FRAG_PROJECTION_CROSS, height > width);
        camera.cell =
            make2(width / (float)camera.layout->columns, height / (float)camera.layout->rows);
        camera.pixel_step = 2 / min(camera.cell.x, camera.cell.y);
    }
    camera.sample_lod = log2(camera.pixel_step / (float)aa);
    return camera;
}

static void add_layer(sky_weather *weather, const frag_texture *map, sky_source stand_in,
                      double angle) {
    frag_vec2 turn = turn_by(angle);
    sky_layer *layer = &weather->layers[weather->layer_count++];
    *layer = (sky_layer){map ? SKY_MAP : stand_in, .cosine = turn.x, .sine = turn.y,
                         .needs_conversion = weather->linear != (map && map->shape.linear)};
    if (!map) return;
    layer->map = *map;
    if (weather->given.filter > map->sampler.filter)
        layer->map.sampler.filter = weather->given.filter;
    /* A shade less, so that rounding never blurs a map that is baked at its own size. */
    layer->texel_lod = log2((float)map->shape.width / 2) - 0.001f;
}

static void set_lights(sky_weather *weather) {
    params *p = &weather->given;
    if (weather->linear) {
        p->fog_color = to_linear(p->fog_color);
        p->sun_color = to_linear(p->sun_color);
        p->mesh_color = to_linear(p->mesh_color);
    }
    weather->gain = exp2(p->exposure);
    if (!p->fancy) return;
    p->sun = normalize3(p->sun);
    weather->sunlight = scale3(p->sun_color, p->sun_power);
}

static frag_status set_flare(sky_weather *weather, const frag_setup *setup, frag_error *error) {
    const params *p = &weather->given;
    const sky_camera *camera = &weather->camera;
    float ahead = dot3(p->sun, camera->forward);
    if (!p->fancy || p->flare == 0 || p->projection != FRAG_PROJECTION_PERSPECTIVE || ahead < 1e-3f)
        return FRAG_OK;
    float uncovered, disc = min(1 / p->sun_falloff, 0.5f); /* where the glow is at its full */
    frag_status status = frag_sky_uncovered(&uncovered, weather, disc, setup, error);
    float to_screen = 1 / (ahead * camera->pixel_step * camera->center.y);
    float strength = p->flare * uncovered * smoothstep(0, 0.6f, ahead);
    weather->flare =
        (sky_flare){scale3(weather->sunlight, strength),
                    {dot3(p->sun, camera->right) * to_screen, dot3(p->sun, camera->up) * to_screen},
                    strength > 0};
    return status;
}

static frag_status prepare(frag_setup *setup, frag_error *error) {
    const params *p = setup->params;
    if (check(p, error) != FRAG_OK) return FRAG_ERROR_ARGUMENT;
    frame_state *state = setup->state;
    sky_weather *weather = &state->weather;
    weather->given = *p;
    weather->linear = p->linear < 0 ? setup->frame->linear : p->linear;
    weather->camera = camera_for(p, setup->frame, setup->job->aa > 1 ? setup->job->aa : 1);
    double time = (double)setup->frame->time;
    if (p->fade < 1) add_layer(weather, p->sky, SKY_DAY, (double)p->angle + (double)p->spin * time);
    if (p->fade > 0)
        add_layer(weather, p->sky2, SKY_NIGHT, (double)p->angle2 + (double)p->spin2 * time);
    set_lights(weather);
    frag_status status = set_flare(weather, setup, error);
    if (status != FRAG_OK || !p->mesh) return status;
    return frag_sky_add_mesh(&state->raster, &state->model, weather, setup, error);
}

static frag_status shade(const frag_tile *tile, frag_error *error) {
    const frame_state *state = tile->state;
    if (state->raster) return frag_raster_shade(state->raster, tile, error);
    frag_tile painted = *tile;
    painted.params = &state->weather;
    return frag_sky_painter.shade[tile->isa](&painted, error);
}

static void release(void *state) { frag_raster_free(((frame_state *)state)->raster); }

const frag_shader frag_skybox = {
    FRAG_SHADER_VERSION,
    "skybox",
    "a weather sky: two turning cubemaps, fog, a sun and its flare",
    SKY_FLAGS,
    .state_size = sizeof(frame_state),
    .prepare = prepare,
    .release = release,
    .shade = {[FRAG_ISA_PORTABLE] = shade}, /* which picks the painter's own */
    FRAG_PARAMS(
        FRAG_INPUT(sky, "a folder of faces, a cross, a strip or a panorama; else a generated day",
                   CUBEMAP),
        FRAG_INPUT(sky2, "the sky to fade to; else a generated night", CUBEMAP),
        FRAG_PARAM(fade, "from sky to sky2", 0, 1, 0),
        FRAG_PARAM(angle, "degrees that sky is turned by", 0, 0, 0),
        FRAG_PARAM(angle2, "the same for sky2", 0, 0, 0),
        FRAG_PARAM(spin, "degrees a second that sky turns by", 0, 0, 0.573),
        FRAG_PARAM(spin2, "the same for sky2", 0, 0, 0.573),
        FRAG_PARAM(exposure, "stops added to an HDR sky before the tone map", -32, 32, 0),
        FRAG_CHOICE(filter, "how the skies are sampled", "trilinear|bilinear|nearest"),
        FRAG_PARAM(yaw, "degrees that the camera turns right", 0, 0, 0),
        FRAG_PARAM(pitch, "degrees that the camera looks up", 0, 0, 0),
        FRAG_PARAM(fov, "the vertical field of view, in degrees", 0.01, 179, 60),
        FRAG_CHOICE(projection, "a camera's view, or the whole sky",
                    "perspective|equirect|cross|strip"),
        FRAG_PARAM(linear, "1 for linear light, 0 for display values, -1 to suit the file", -1, 1,
                   -1),
        FRAG_PARAM(fog_color, "the fog's colour", 0, 1e6, 0.6, 0.5, 0.8),
        FRAG_PARAM(fog_height, "how high the fog reaches; -1 for none", 0, 0, 0.2),
        FRAG_PARAM(fancy, "draw the sun and its flare", 0, 1, 1),
        FRAG_PARAM(sun, "the direction of the sun or moon", -1e6, 1e6, 0.3, 0.25, 1),
        FRAG_PARAM(sun_color, "its colour", 0, 1e6, 1, 0.9, 0.7),
        FRAG_PARAM(sun_falloff, "how fast its glow fades: larger is smaller", 0, 1e6, 30),
        FRAG_PARAM(sun_power, "its brightness", 0, 1e6, 1),
        FRAG_PARAM(flare, "the lens flare's strength", 0, 100, 0),
        FRAG_PARAM(occluder, "a sphere that can hide the sun: x,y,z,radius", -1e6, 1e6, 0, 0, 0, 0),
        FRAG_INPUT(mesh, "an OBJ model to stand in the scene", MESH),
        FRAG_PARAM(mesh_place, "the sphere that it is fitted into: x,y,z,radius", -1e6, 1e6, 0, 0,
                   3, 1),
        FRAG_PARAM(mesh_angle, "degrees that it is turned by", 0, 0, 0),
        FRAG_PARAM(mesh_color, "its paint", 0, 1e6, 0.8, 0.8, 0.8)),
};
