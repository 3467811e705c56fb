#include "import/names.h"

#include "import/encoding.h"

char *decode_name(Slice name, const char *encoding, Error *error) {
    Bytes utf8 = {0};
    if (!decode_text(name, encoding, &utf8, error)) {
        ARRAY_FREE(&utf8);
        return NULL;
    }
    size_t length = utf8.count < NAME_LIMIT ? utf8.count : NAME_LIMIT;
    char *kept = calloc(length + 1, 1);
    if (kept)
        make_printable(memcpy(kept, utf8.items, length));
    else
        fail_memory(error);
    ARRAY_FREE(&utf8);
    return kept;
}

void make_printable(char *text) {
    for (unsigned char *at = (unsigned char *)text; *at;) {
        size_t length = 1;
        while (at[0] >= 0xc0 && (at[length] & 0xc0) == 0x80) length++;
        bool is_control = at[0] < 0x20 || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);
        if (is_control || (at[0] >= 0x80 && !is_utf8((Slice){(char *)at, length})))
            memset(at, strchr("\t\r\n", *at) ? ' ' : '?', length);
        at += length;
    }
}

void unescape_uri(char *uri) {
    char *to = uri;
    for (const char *from = uri; (*to = *from); to++, from++) {
        if (*from == '\\') *to = '/';
        if (*from != '%' || strspn(from + 1, "0123456789abcdefABCDEF") < 2) continue;
        *to = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
        from += 2;
    }
}
