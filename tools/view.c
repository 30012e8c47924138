#include "advice.h"
#include "command.h"
#include "program.h"
#include "terminal.h"
#include "watch.h"

#include <math.h>
#include <string.h>

#define REFRESH_SECONDS (1 / 30.0)
#define WATCH_SECONDS 0.2

typedef struct viewer {
    request asked;
    frag_program *program; /* the last version that loaded */
    uint64_t stamp;
    frag_error problem; /* shown while its message is not empty */
    int columns, rows;
    frag_image picture, shown;
    int frame;
    double origin; /* when frame 0 was, on the clock */
    double render_started;
    bool paused, stale, redraw_all, quit;
} viewer;

static bool is_stepped(const viewer *v) {
    return v->program && frag_program_shader(v->program)->flags & FRAG_SHADER_STEPPED;
}

static void go_to(viewer *v, int frame) {
    v->frame = frame < 0 ? 0 : frame < FRAG_MAX_FRAMES ? frame : FRAG_MAX_FRAMES - 1;
    v->origin = frag_seconds() - v->frame / v->asked.job.fps;
    v->stale = true;
}

/* A shader with feedback starts again, as catching up could take long. */
static void start_over(viewer *v) {
    v->stale = v->redraw_all = true;
    if (is_stepped(v)) go_to(v, v->asked.job.first_frame);
}

static frag_status reload(viewer *v) {
    frag_program *fresh;
    v->stamp = sources_stamp(&v->asked);
    frag_status status = open_program(&fresh, &v->asked, &v->problem);
    if (v->asked.job.fps == 0) v->asked.job.fps = 60;
    if (status == FRAG_OK) {
        frag_program_free(v->program);
        v->program = fresh;
        v->problem = (frag_error){0};
    }
    start_over(v);
    return status;
}

static frag_status follow_size(viewer *v, frag_error *error) {
    int columns, rows;
    terminal_size(&columns, &rows);
    if (columns == v->columns && rows == v->rows) return FRAG_OK;
    v->columns = v->asked.job.width = columns;
    v->rows = rows;
    v->asked.job.height = rows > 1 ? 2 * (rows - 1) : 2;
    start_over(v);
    frag_image_free(&v->picture);
    frag_image_free(&v->shown);
    FRAG_TRY(frag_image_create(&v->picture, columns, v->asked.job.height, FRAG_RGBA8, error));
    return frag_image_create(&v->shown, columns, v->asked.job.height, FRAG_RGBA8, error);
}

/* A key cancels a slow frame, so that quitting never has to wait. */
static bool should_cancel(void *user) {
    const viewer *v = user;
    return caught_interrupt() ||
           (frag_seconds() > v->render_started + 0.25 && terminal_has_input());
}

static void composite_over_checkerboard(const frag_image *image) {
    for (int y = 0; y < image->height; y++) {
        uint8_t *pixel = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += 4) {
            int ground = (x ^ y) & 4 ? 56 : 40;
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)((pixel[c] * pixel[3] + ground * (255 - pixel[3]) + 127) / 255);
        }
    }
}

static frag_status render_picture(viewer *v, frag_error *error) {
    frag_job job;
    FRAG_TRY(make_job(v->program, &v->asked, &job, error));
    job.first_frame = v->frame;
    job.cancel = (frag_stop){should_cancel, v};
    v->render_started = frag_seconds();
    memset(v->picture.pixels, 0, (size_t)v->picture.stride * (size_t)v->picture.height);
    FRAG_TRY(frag_render(&job, &v->picture, error));
    composite_over_checkerboard(&v->picture);
    return FRAG_OK;
}

static void draw_status(const viewer *v, const char *state) {
    frag_error line; /* a file's name may hold anything, and messages are made printable */
    frag_error_set(&line, "%s %.2f s, frame %d, %dx%d | space , . 0 q | %s", state,
                   v->asked.job.time + v->frame / v->asked.job.fps, v->frame, v->shown.width,
                   v->shown.height, v->asked.shader);
    terminal_line(v->rows - 1, line.message);
}

/* After an error the last good picture stays, under the message. With no file to wait for, the
 * error ends the run. */
static frag_status draw(viewer *v, frag_error *error) {
    if (v->redraw_all) draw_status(v, "rendering");
    frag_status status = v->program ? render_picture(v, error) : FRAG_OK;
    if (status == FRAG_ERROR_CANCELLED) return FRAG_OK;
    if (status != FRAG_OK && !v->stamp) return status;
    if (status != FRAG_OK) v->problem = *error;
    if (status == FRAG_OK) {
        frag_image before = v->shown;
        v->shown = v->picture;
        v->picture = before;
    }
    terminal_draw(&v->shown, v->redraw_all || status != FRAG_OK ? NULL : &v->picture);
    v->stale = v->redraw_all = false;
    const frag_error told = with_hint(&v->problem);
    terminal_text(0, told.message);
    draw_status(v, v->problem.message[0] ? "waiting for a save at"
                   : v->paused           ? "paused at"
                                         : "playing");
    return FRAG_OK;
}

static void take_key(viewer *v, int key) {
    if (key == 'q' || key == '\033' || key == KEY_CLOSED) v->quit = true;
    if (key == KEY_RESUMED) v->redraw_all = true;
    if (key == ' ') v->paused = !v->paused;
    int step = (key == '.' || key == KEY_RIGHT) - (key == ',' || key == KEY_LEFT);
    if (step) v->paused = true;
    if (key != KEY_NONE) go_to(v, key == '0' ? v->asked.job.first_frame : v->frame + step);
}

/* Playing follows the clock and drops frames, unless each frame needs the one before. */
static void advance(viewer *v) {
    if (v->paused || v->problem.message[0]) return;
    double due = fmin((frag_seconds() - v->origin) * v->asked.job.fps, FRAG_MAX_FRAMES - 1);
    if ((int)due <= v->frame) return;
    if (is_stepped(v))
        go_to(v, v->frame + 1);
    else
        v->frame = (int)due;
    v->stale = true;
}

static frag_status play(viewer *v, frag_error *error) {
    go_to(v, v->asked.job.first_frame);
    for (double next_watch = 0; !v->quit && !caught_interrupt(); advance(v)) {
        double now = frag_seconds();
        if (now >= next_watch) {
            uint64_t stamp = sources_stamp(&v->asked);
            if (stamp && stamp != v->stamp) {
                reload(v);
                go_to(v, v->frame);
            }
            next_watch = now + WATCH_SECONDS;
        }
        FRAG_TRY(follow_size(v, error));
        if (v->stale) FRAG_TRY(draw(v, error));
        take_key(v, terminal_key(now + REFRESH_SECONDS - frag_seconds()));
    }
    return FRAG_OK;
}

static frag_status view(viewer *v, int argc, char **argv, frag_error *error) {
    FRAG_TRY(request_parse(&v->asked, REQUEST_SHADER, argc, argv, error));
    frag_status status = reload(v);
    /* An error in the source is shown until the next save. Any other ends the command. */
    if (status != FRAG_OK && (status != FRAG_ERROR_DATA || !v->stamp)) {
        *error = v->problem;
        return status;
    }
    catch_interrupts();
    FRAG_TRY(terminal_enter(error));
    status = play(v, error);
    terminal_leave();
    return status;
}

static int run(int argc, char **argv) {
    frag_error error = {0};
    viewer v = {0};
    frag_status status = view(&v, argc, argv, &error);
    frag_image_free(&v.picture);
    frag_image_free(&v.shown);
    frag_program_free(v.program);
    request_free(&v.asked);
    return report(status, &error);
}

const command view_command = {
    "view", "play a shader in the terminal, and reload it on save",
    "usage: softfrag view SHADER [options]\n"
    "\n"
    "Plays an effect, a GLSL file or a project in a true-colour terminal, at two pixels to a\n"
    "character. Saving the shader reloads it; an error is shown until the next save.\n"
    "It takes the options of `render`, less those for size and output. Try --aa 3.\n"
    "\n"
    "  space                   pause or play\n"
    "  , and . or arrows       step one frame\n"
    "  0                       back to the start\n"
    "  q or Escape             quit\n",
    run};
