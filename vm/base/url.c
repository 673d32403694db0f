#include "vm/base/url.h"

#include "vm/base/chars.h"

void url_append_for_path(Buffer *out, const char *absolute_path)
{
    buffer_append_text(out, "file://");
    for (const unsigned char *c = (const unsigned char *)absolute_path; *c; c++) {
        if (*c <= ' ' || *c > '~' || strchr("\"#%<>?\\`{}", *c))
            buffer_printf(out, "%%%02X", *c);
        else
            buffer_append_byte(out, (char)*c);
    }
}

const char *url_append_decoded(Buffer *out, const char *encoded_path)
{
    const char *c = encoded_path;
    for (; *c && *c != '?' && *c != '#'; c++) {
        int high = *c == '%' ? hex_digit_value((uint8_t)c[1]) : -1;
        int low = high >= 0 ? hex_digit_value((uint8_t)c[2]) : -1;
        /* %00 stays as it is: a NUL would cut the path short. */
        if (low >= 0 && (high || low)) {
            buffer_append_byte(out, (char)(high << 4 | low));
            c += 2;
        } else {
            buffer_append_byte(out, *c);
        }
    }
    return c;
}

const char *url_file_path(const char *url)
{
    return strncmp(url, "file:///", strlen("file:///")) == 0 ? url + strlen("file://") : NULL;
}

void url_append_readable(Buffer *out, const char *url)
{
    const char *path = url_file_path(url);
    buffer_append_text(out, path ? url_append_decoded(out, path) : url);
}
