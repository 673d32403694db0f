#include "clients/cli/base/text.h"

#include <ctype.h>
#include <limits.h>

#include "server/source_map/address.h"

enum { LONGEST_WORD = 32 };

void text_list_free(TextList *list)
{
    VEC_FOR_EACH (text, list)
        free(*text);
    VEC_FREE(list);
}

bool text_list_has(const TextList *list, const char *text)
{
    VEC_FOR_EACH (item, list) {
        if (text_equals(*item, text))
            return true;
    }
    return false;
}

bool slice_is_among(Slice slice, const char *words)
{
    for (const char *word = words; slice.length && (word = strchr(word, *slice.start)); word++) {
        if ((word == words || word[-1] == ' ') &&
            slice_equals(slice, (Slice){ word, strchrnul(word, ' ') - word }))
            return true;
    }
    return false;
}

char *text_format(const char *format, ...)
{
    Buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return buffer_text(&text);
}

char *text_trimmed(const char *start, const char *end)
{
    while (start < end && isspace((uint8_t)*start))
        start++;
    while (start < end && isspace((uint8_t)end[-1]))
        end--;
    return text_format("%.*s", (int)(end - start), start);
}

const char *text_skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

const char *text_skip_bom(const char *text)
{
    return text_starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && text_equals(text + length - suffix_length, suffix);
}

static bool take_until(const char **cursor, const char *end)
{
    if (*end && !isblank((uint8_t)*end))
        return false;
    *cursor = text_skip_blanks(end);
    return true;
}

bool text_take_word(const char **cursor, const char *word)
{
    return text_starts_with(*cursor, word) && take_until(cursor, *cursor + strlen(word));
}

bool text_take_number(const char **cursor, int *number)
{
    char *end;
    if (!isdigit((uint8_t) * *cursor))
        return false;
    long long value = strtoll(*cursor, &end, 10);
    if (value > INT_MAX || !take_until(cursor, end))
        return false;
    *number = (int)value;
    return true;
}

bool text_to_number(const char *text, int *number)
{
    return text_take_number(&text, number) && !*text;
}

bool text_cut_number(char *text, int *number)
{
    char *colon = strrchr(text, ':');
    if (!text_to_number(colon ? colon + 1 : text, number))
        return false;
    *(colon ?: text) = 0;
    return true;
}

char *text_unquoted(const char *text)
{
    size_t length = strlen(text);
    bool quoted = length >= 2 && (*text == '"' || *text == '\'') && text[length - 1] == *text;
    return quoted ? text_format("%.*s", (int)length - 2, text + 1) : mem_copy_text(text);
}

int text_distance(const char *a, const char *b)
{
    int rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i && j) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_is_typescript(const char *path)
{
    AUTO_TEXT *bare = text_format("%.*s", (int)strcspn(path, "?"), path);
    const char *dot = strrchr(bare, '.');
    return dot && slice_is_among(slice_of(dot), ".ts .tsx .mts .cts");
}

char *path_resolve(const char *base, const char *reference)
{
    AUTO_BUFFER(escaped);
    buffer_append_text(&escaped, *reference == '/' ? "" : "./");
    for (; *reference; reference++)
        buffer_printf(&escaped, *reference == '%' ? "%c25" : "%c", *reference);
    return address_resolve(base, buffer_text(&escaped));
}
