#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The length of the printable UTF-8 character at `s`, or 0 if there is none. */
static int printable_length(const unsigned char *s) {
    static const unsigned lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (s[0] < 0x80)
        return s[0] >= ' ' && s[0] != 0x7f;
    if (s[0] < 0xc0 || s[0] >= 0xf8)
        return 0;
    int length = 2 + (s[0] >= 0xe0) + (s[0] >= 0xf0);
    unsigned code = s[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((s[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (s[i] & 0x3f);
    }
    int surrogate = code >= 0xd800 && code < 0xe000;
    return code >= lowest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void error_format(cairn_error *error, const char *format, ...) {
    if (!error)
        return;
    char text[sizeof error->message] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; *at;) {
        int length = printable_length((const unsigned char *)at);
        if (length == 0)
            *at++ = '?';
        at += length;
    }
    memcpy(error->message, text, sizeof text);
}

const char *error_code(cairn_status status) {
    switch (status) {
    case CAIRN_OK:
        return "ok";
    case CAIRN_BAD_INPUT:
        return "bad_input";
    case CAIRN_MISSING:
        return "not_in_database";
    case CAIRN_DAMAGED:
        return "damaged";
    case CAIRN_BUSY:
        return "busy";
    case CAIRN_INTERRUPTED:
        return "interrupted";
    default:
        return "failed";
    }
}
