#include "os/text.h"

#include <iconv.h>
#include <stdint.h>

bool text_to_utf8(const char *encoding, const char *text, size_t *length, char *utf8) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    size_t room = UTF8_GROWTH * *length;
    char *from = (char *)text, *to = utf8;
    while (iconv(converter, &from, length, &to, &room) == (size_t)-1 && room > 0) {
        *to++ = '?';
        room--, from++, --*length;
    }
    iconv_close(converter);
    *length = to - utf8;
    return true;
}
