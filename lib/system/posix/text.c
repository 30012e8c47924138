#include "system/posix/native.h"

#include "system/text.h"

#include <iconv.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* Gives this thread the C locale, and returns the one before. */
static locale_t enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

static void leave_c_locale(locale_t previous) {
    locale_t ours = uselocale(previous);
    if (ours != previous) freelocale(ours);
}

double frag_strtod(const char *text, char **end) {
    locale_t host = enter_c_locale();
    double value = strtod(text, end);
    leave_c_locale(host);
    return value;
}

float frag_strtof(const char *text, char **end) {
    locale_t host = enter_c_locale();
    float value = strtof(text, end);
    leave_c_locale(host);
    return value;
}

frag_decimal frag_decimal_of(double value, int digits) {
    frag_decimal decimal;
    locale_t host = enter_c_locale();
    snprintf(decimal.text, sizeof decimal.text, "%.*g", digits, value);
    leave_c_locale(host);
    return decimal;
}

ptrdiff_t frag_utf8_from_utf16(char *to, const char *from, size_t size) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
    if ((intptr_t)converter == -1) return -1;
    char *in = (char *)from, *out = to;
    size_t room = size / 2 * 3;
    bool converted = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (!converted) errno = EILSEQ;
    return converted ? out - to : -1;
}
