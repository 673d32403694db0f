#include "server/host/loader/resolver/mentions.h"

#include <ctype.h>

/* Looking further back for the start of a line would make a minified file quadratic. */
enum { LINE_REACH = 200, SPECIFIER_MAX = 300 };

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

/* Past its indentation; empty if it is too far back. */
static const char *line_start(const char *text, const char *place)
{
    size_t reach = MIN((size_t)(place - text), (size_t)LINE_REACH);
    const char *newline = memrchr(place - reach, '\n', reach);
    if (!newline && place - reach != text)
        return "";
    const char *start = newline ? newline + 1 : text;
    return start + strspn(start, " \t");
}

static bool is_in_comment_line(const char *text, const char *place)
{
    const char *start = line_start(text, place);
    bool is_block = *start == '*' || strncmp(start, "/*", 2) == 0;
    return strncmp(start, "//", 2) == 0 ||
           (is_block && !memmem(start, (size_t)(place - start), "*/", 2));
}

/* The `require` of TypeScript's `import name = require()` is syntax, and no variable. */
static bool is_in_import_assignment(const char *text, const char *place)
{
    const char *c = place;
    while (c > text && (c[-1] == ' ' || c[-1] == '='))
        c--;
    if (!memchr(c, '=', (size_t)(place - c)))
        return false;
    while (c > text && is_name_part(c[-1]))
        c--;
    return c - text >= (ptrdiff_t)strlen("import ") &&
           strncmp(c - strlen("import "), "import ", strlen("import ")) == 0;
}

static bool is_property(const char *text, const char *name)
{
    return name > text && name[-1] == '.' && !(name - text > 1 && name[-2] == '.');
}

/* Several times faster than strstr on source text, by skipping to the word's rarest letter. */
static const char *find_text(const char *from, const char *word)
{
    const char *rare = NULL;
    for (const char *letter = "qxB_yfvm"; *letter && !rare; letter++)
        rare = strchr(word, *letter);
    size_t offset = rare ? (size_t)(rare - word) : 0, size = strlen(word);
    for (const char *at = from; (at = strchr(at, word[offset])); at++) {
        const char *start = at - MIN(offset, (size_t)(at - from));
        if (*start == *word && strncmp(start, word, size) == 0)
            return start;
    }
    return NULL;
}

const char *mention_find(const char *text, const char *from, const char *word)
{
    for (const char *at; (at = find_text(from, word));) {
        from = at + strlen(word);
        if (!(is_name_part(from[-1]) && is_name_part(*from)) &&
            (at == text || !is_name_part(at[-1])) && !is_property(text, at) &&
            !is_in_comment_line(text, at) && !is_in_import_assignment(text, at))
            return from;
    }
    return NULL;
}

bool mention_is_unguarded(const char *text, const char *expression)
{
    if (!mention_find(text, text, expression))
        return false;
    size_t size = strcspn(expression, ".(");
    for (const char *at = text; (at = mention_find(text, at, "typeof"));) {
        at += strspn(at, " (");
        if (strncmp(at, expression, size) == 0 && !is_name_part(at[size]) && at[size] != '.')
            return false;
    }
    return true;
}

const char *mention_next_specifier(const char *text, const char **from, const char *keyword,
                                   size_t *size)
{
    while ((*from = mention_find(text, *from, keyword))) {
        const char *quote = *from + strspn(*from, " \t\r\n(");
        if (!*quote || !strchr("'\"`", *quote))
            continue;
        const char *end = memchr(quote + 1, *quote, strnlen(quote + 1, SPECIFIER_MAX));
        if (end) {
            *size = (size_t)(end - quote - 1);
            return quote + 1;
        }
    }
    return NULL;
}
