/* Linked into a copy of the command, to stand for a host program that has set its user's locale. */

#include <locale.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void use_a_decimal_comma(void) {
    if (!setlocale(LC_ALL, "tr_TR.UTF-8") || strcmp(localeconv()->decimal_point, ",") != 0) abort();
}
