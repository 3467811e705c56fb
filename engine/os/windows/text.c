#include "os/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* Returns how many units it wrote, or -1 for an unknown encoding. */
static int widen(const char *encoding, const unsigned char *text, int length, wchar_t *wide) {
    if (!strncmp(encoding, "CP", 2)) {
        UINT page = strtoul(encoding + 2, NULL, 10);
        if (!IsValidCodePage(page)) return -1;
        return MultiByteToWideChar(page, 0, (const char *)text, length, wide, length);
    }
    int high = !strcmp(encoding, "UTF-16LE");
    for (int i = 0; i < length / 2; i++) wide[i] = text[2 * i + high] << 8 | text[2 * i + !high];
    return length / 2;
}

bool text_to_utf8(const char *encoding, const char *text, size_t *length, char *utf8) {
    if (*length > INT_MAX) return false;
    int room = *length > INT_MAX / UTF8_GROWTH ? INT_MAX : UTF8_GROWTH * (int)*length;
    wchar_t *wide = malloc((*length + 1) * sizeof *wide);
    int count = wide ? widen(encoding, (const unsigned char *)text, (int)*length, wide) : -1;
    if (count >= 0) *length = WideCharToMultiByte(CP_UTF8, 0, wide, count, utf8, room, NULL, NULL);
    free(wide);
    return count >= 0;
}
