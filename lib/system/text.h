/* Numbers with a decimal point whatever the host program's locale, and UTF-16. */
#ifndef FRAG_SYSTEM_TEXT_H
#define FRAG_SYSTEM_TEXT_H

#include <softfrag/text.h> /* frag_strtod */

float frag_strtof(const char *text, char **end);

/* printf's "%.*g". */
typedef struct frag_decimal {
    char text[32];
} frag_decimal;
frag_decimal frag_decimal_of(double value, int digits);

/* Converts `size` bytes of little-endian UTF-16. `to` needs room for three bytes a unit. Returns
 * how many it wrote, or -1 with errno set, to EILSEQ if the text is damaged. */
ptrdiff_t frag_utf8_from_utf16(char *to, const char *from, size_t size);

#endif
