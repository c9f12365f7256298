#include "base/utf8.h"

#include <string.h>

int utf8_decode(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;
    const int length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
    *code &= 0xffU >> (length + 1);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    const int surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

int utf8_encode(uint32_t code, char *out)
{
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const int length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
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
