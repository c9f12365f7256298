#include "base/utf8.h"

#include <string.h>

/* The first code point that takes so many bytes. */
static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};

int utf8_decode(const char *text, uint32_t *code)
{
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;
    int length = 4;
    if (*code < 0xe0)
        length = 2;
    else if (*code < 0xf0)
        length = 3;
    *code &= 0xffU >> (length + 1);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    const bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < least_of_length[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

int utf8_encode(uint32_t code, char *out)
{
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    int length = 4;
    while (code < least_of_length[length])
        length--;
    for (int i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(lead[length] | code);
    return length;
}

void utf8_copy(char *out, size_t size, const char *text)
{
    size_t used = 0;
    while (*text) {
        uint32_t code;
        char bytes[4];
        const int taken = utf8_decode(text, &code);
        const size_t length = (size_t)utf8_encode(taken ? code : (unsigned char)*text, bytes);
        if (used + length >= size)
            break;
        memcpy(out + used, bytes, length);
        used += length;
        text += taken ? taken : 1;
    }
    out[used] = '\0';
}

bool utf8_is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
}
