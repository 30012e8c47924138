#include "projects.h"

#include "system/path.h"

#include <stdarg.h>
#include <stdio.h>

const char *json_text(const char *format, ...) {
    static char text[1 << 14];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    CHECK(length < (int)sizeof text);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return text;
}

const char *put_file(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    CHECK(file);
    size_t written = fwrite(data, 1, size, file);
    CHECK(fclose(file) == 0 && written == size);
    return path;
}

const char *put_folder(const char *name) {
    const char *path = scratch_path(name);
    CHECK(frag_make_folder(path));
    return path;
}
