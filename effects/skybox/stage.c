/* Standing the mesh in front of the sky, and measuring how much of the sun is hidden. */
#include "weather.h"

#include <softfrag/shader.h>

/* OBJ and OpenGL are right-handed and the sky is left-handed. Mirroring Z on the way in and again
 * on the way out shows a model the right way round, its front towards the camera. */
static frag_vec3 mirror(frag_vec3 v) { return make3(v.x, v.y, -v.z); }

/* The mesh as seen from the origin through a square or a frame. */
static sky_model model_for(const frag_skybox_params *p, frag_vec3 forward, frag_vec3 up, float fov,
                           float aspect) {
    frag_vec3 center = {p->mesh_place.x, p->mesh_place.y, p->mesh_place.z};
    float radius = p->mesh_place.w, far = (length3(center) + radius) * 1.01f + 1e-6f;
    frag_mat4 turn = frag_mat4_rotation(make3(0, 1, 0), p->mesh_angle);
    frag_mat4 placed = frag_mat4_multiply(frag_mat4_translation(mirror(center)),
                                          frag_mat4_scaling(make3(radius, radius, radius)));
    frag_mat4 fitted = frag_mat4_multiply(turn, frag_camera_framing(p->mesh, 1, 0, 0).model);
    frag_mat4 view = frag_mat4_look_at(make3(0, 0, 0), mirror(forward), mirror(up));
    return (sky_model){
        p->mesh, frag_mat4_multiply(placed, fitted), turn,
        frag_mat4_multiply(frag_mat4_perspective(fov, aspect, far / 1000, far), view)};
}

static frag_vec4 place(int vertex, const frag_frame *frame, void *user, float *varyings) {
    (void)frame;
    const sky_model *model = user;
    frag_vec3 position = rgb(frag_mat4_apply(&model->to_world, model->mesh->positions[vertex], 1));
    frag_vec3 normal =
        model->mesh->normals
            ? rgb(frag_mat4_apply(&model->normal_to_world, model->mesh->normals[vertex], 0))
            : scale3(position, -1);
    const frag_vec3 both[] = {[SKY_POSITION / 3] = mirror(position),
                              [SKY_NORMAL / 3] = mirror(normal)};
    __builtin_memcpy(varyings, both, sizeof both);
    return frag_mat4_apply(&model->to_clip, position, 1);
}

static frag_draw draw_of(sky_model *model) {
    return (frag_draw){model->mesh, .place = place, .varying_count = SKY_VARYINGS, .user = model};
}

frag_status frag_sky_add_mesh(frag_raster **raster, sky_model *model, const sky_weather *weather,
                              frag_setup *setup, frag_error *error) {
    const sky_camera *camera = &weather->camera;
    *model = model_for(&weather->given, camera->forward, camera->up, weather->given.fov,
                       camera->center.x / camera->center.y);
    frag_draw draw = draw_of(model);
    draw.shader = &frag_sky_painter, draw.params = weather;
    frag_scene scene = {&draw, 1, .background_shader = &frag_sky_painter,
                        .background_params = weather};
    return frag_raster_create(raster, &scene, setup, error);
}

/* The sun's disc is sampled on a small grid, in a frame of its own that looks straight at it. */
enum { GRID = 64 };

typedef struct sun_view {
    frag_vec3 right, up, forward;
    float radius;
    uint32_t mesh_mask[GRID][GRID]; /* RGBA8, top row first */
} sun_view;

static bool paint_white(const frag_input *input, void *user, float rgba[4]) {
    (void)input, (void)user;
    rgba[0] = rgba[1] = rgba[2] = 1;
    return true;
}

static frag_status draw_mesh_mask(sun_view *view, const frag_skybox_params *p,
                                  const frag_setup *setup, frag_error *error) {
    sky_model model = model_for(p, view->forward, view->up, 2 * degrees(atan(view->radius)), 1);
    frag_draw draw = draw_of(&model);
    draw.callback = paint_white;
    frag_scene scene = {&draw, .draw_count = 1};
    frag_shader shader = frag_scene_shader(&scene);
    frag_job job = {&shader, .cpu = setup->cpu, .cancel = setup->stop};
    return frag_render(&job, &(frag_image){view->mesh_mask, .width = GRID, .height = GRID}, error);
}

static bool hits_sphere(frag_vec4 sphere, frag_vec3 ray) {
    frag_vec3 center = rgb(sphere), d = normalize3(ray);
    return distance3(center, scale3(d, max(dot3(center, d), 0))) < sphere.w;
}

static float share_in_sight(const sun_view *view, frag_vec4 occluder) {
    int in_disc = 0, in_sight = 0;
    for (int row = 0; row < GRID; row++) {
        for (int column = 0; column < GRID; column++) {
            frag_vec2 at = {(float)(2 * column + 1) / GRID - 1, 1 - (float)(2 * row + 1) / GRID};
            if (dot2(at, at) > 1) continue;
            frag_vec3 aside = add3(scale3(view->right, at.x), scale3(view->up, at.y));
            in_disc++;
            in_sight += !view->mesh_mask[row][column] &&
                        !hits_sphere(occluder, add3(view->forward, scale3(aside, view->radius)));
        }
    }
    return (float)in_sight / (float)in_disc;
}

frag_status frag_sky_uncovered(float *share, const sky_weather *weather, float radius,
                               const frag_setup *setup, frag_error *error) {
    const frag_skybox_params *p = &weather->given;
    *share = 1;
    if (!p->mesh && p->occluder.w == 0) return FRAG_OK;
    /* The sun is ahead of the camera, so never along its `up`. */
    frag_vec3 right = normalize3(cross(weather->camera.up, p->sun));
    sun_view view = {right, cross(p->sun, right), p->sun, .radius = radius};
    frag_status status = p->mesh ? draw_mesh_mask(&view, p, setup, error) : FRAG_OK;
    *share = share_in_sight(&view, p->occluder);
    return status;
}
