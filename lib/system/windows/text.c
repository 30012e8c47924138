/* MinGW's own strtod and printf round correctly, unlike msvcrt.dll's, but always follow the
 * process's locale. So the decimal point is swapped on the way in and out. */
#include "system/windows/native.h"

#include "system/text.h"

#include <limits.h>
#include <locale.h>

static char host_point(void) { return localeconv()->decimal_point[0]; }

static double parse_as_host(const char *text, char **end, bool single) {
    return single ? (double)strtof(text, end) : strtod(text, end);
}

static double parse(const char *text, char **end, bool single) {
    const char point = host_point();
    if (point == '.') return parse_as_host(text, end, single);
    char copy[1200], *copy_end; /* longer than any double, written out in full */
    size_t length = 0;
    for (; text[length] && text[length] != point && length < sizeof copy - 1; length++)
        copy[length] = text[length] == '.' ? point : text[length];
    copy[length] = '\0';
    double value = parse_as_host(copy, &copy_end, single);
    if (end) *end = (char *)text + (copy_end - copy);
    return value;
}

double frag_strtod(const char *text, char **end) { return parse(text, end, false); }
float frag_strtof(const char *text, char **end) { return (float)parse(text, end, true); }

frag_decimal frag_decimal_of(double value, int digits) {
    frag_decimal decimal;
    snprintf(decimal.text, sizeof decimal.text, "%.*g", digits, value);
    char *point = strchr(decimal.text, host_point());
    if (point) *point = '.';
    return decimal;
}

ptrdiff_t frag_utf8_from_utf16(char *to, const char *from, size_t size) {
    errno = ENOMEM;
    if (size / 2 > INT_MAX / 3) return -1;
    int units = (int)(size / 2);
    if (units == 0) return 0;
    int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)from, units,
                                     to, 3 * units, NULL, NULL);
    return frag_succeeded(length) ? length : -1;
}
