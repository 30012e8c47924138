/* A program for tests to start. Its first argument says what it does:
 *
 *     words WORD...   prints each word and a zero byte
 *     copy            copies its input to its output
 *     fail TEXT       logs the text, and ends with status 3
 *     hang            neither reads nor ends
 *
 * Given anything else it stands in for ffmpeg, and copies its input to the file:PATH that comes
 * last. */
#include "system/clock.h"
#include "system/command/startup.h"
#include "system/handle.h"

#include <string.h>

static int copy_to(const frag_handle *output) {
    static char buffer[1 << 16];
    frag_handle input;
    if (!frag_handle_standard_input(&input)) return 1;
    for (ptrdiff_t got; (got = frag_handle_read(&input, buffer, sizeof buffer, (frag_stop){0}));)
        if (got < 0 ||
            !frag_handle_write(output, &(frag_piece){buffer, (size_t)got}, 1, (frag_stop){0}))
            return 1;
    return 0;
}

int main(int argc, char **argv) {
    start_command(&argc, &argv);
    if (argc < 2) return 2;
    const char *task = argv[1], *last = argv[argc - 1];
    frag_handle output;
    if (strcmp(task, "words") == 0) {
        for (int i = 2; i < argc; i++) fwrite(argv[i], strlen(argv[i]) + 1, 1, stdout);
        return 0;
    }
    if (strcmp(task, "copy") == 0)
        return frag_handle_standard_output(&output) ? copy_to(&output) : 1;
    if (strcmp(task, "fail") == 0) return fputs(last, stderr), 3;
    if (strcmp(task, "hang") == 0) return frag_sleep(60000), 0;
    if (strncmp(last, "file:", 5) != 0) return 2;
    return frag_handle_connect(&output, last + 5, (frag_stop){0}) ? copy_to(&output) : 1;
}
