#include "tests/test262/metadata.h"

#include <stdio.h>

/* Reads `key: word`, `key: [a, b]`, or `key:` followed by `- a` lines. `key` has its indentation.
 */
static void read_field(const char *start, const char *end, const char *key, char *out, size_t size)
{
    size_t used = 0;
    out[used++] = ' ';
    const char *at = memmem(start, (size_t)(end - start), key, strlen(key));
    bool in_brackets = false;
    for (at = at ? at + strlen(key) : end; at < end && used + 2 < size; at++) {
        in_brackets = *at == '[' || (in_brackets && *at != ']');
        if (*at == '\n' && !in_brackets) {
            at += 1 + strspn(at + 1, " ");
            if (*at != '-' || at >= end)
                break;
            out[used++] = ' ';
        } else {
            out[used++] = strchr("[],\r\n\t", *at) ? ' ' : *at;
        }
    }
    out[used++] = ' ';
    out[used] = '\0';
}

void metadata_parse(const char *source, Metadata *out)
{
    const char *start = strstr(source, "/*---"), *end = start ? strstr(start, "---*/") : NULL;
    if (!end)
        start = end = source;
    /* A few tests indent the whole comment, and one ends its lines with CR alone. */
    char *yaml = strndup(start, (size_t)(end - start));
    for (char *c = yaml; (c = strchr(c, '\r')); c++)
        *c = c[1] == '\n' ? ' ' : '\n';
    const char *first_line = yaml + strcspn(yaml, "\n");
    first_line += strspn(first_line, "\n");
    int indent = (int)strspn(first_line, " ");
    start = yaml;
    end = yaml + strlen(yaml);

    char key[64];
#define READ(name, field)                                \
    snprintf(key, sizeof key, "\n%*s" name, indent, ""); \
    read_field(start, end, key, out->field, sizeof out->field)
    READ("flags:", flags);
    READ("features:", features);
    READ("includes:", includes);
#undef READ
    snprintf(key, sizeof key, "\n%*snegative:", indent, "");
    start = strstr(yaml, key) ?: end;
    read_field(start, end, " phase:", out->phase, sizeof out->phase);
    read_field(start, end, " type:", out->error_type, sizeof out->error_type);
    free(yaml);
}

bool words_contain(const char *words, const char *word)
{
    char padded[128];
    snprintf(padded, sizeof padded, " %s ", word);
    return strstr(words, padded);
}

bool words_next(const char **words, char *out, size_t size)
{
    *words += strspn(*words, " ");
    size_t length = strcspn(*words, " ");
    snprintf(out, size, "%.*s", (int)length, *words);
    *words += length;
    return length;
}
