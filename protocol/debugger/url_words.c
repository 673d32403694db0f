#include "protocol/debugger/url_words.h"

/* What a piece of a pattern matches, if not one letter or digit. */
enum { BOUNDARY = 0, UNKNOWN = -1, UNREADABLE = -2 };

static int classify(uint16_t unit)
{
    if (unit >= 'A' && unit <= 'Z')
        return unit - 'A' + 'a';
    return (unit >= 'a' && unit <= 'z') || (unit >= '0' && unit <= '9') ? unit : BOUNDARY;
}

typedef struct Splitter {
    Buffer *words;
    size_t start;  /* of the word in progress */
    bool is_whole; /* it began at a boundary */
} Splitter;

static void add_piece(Splitter *splitter, int piece)
{
    Buffer *words = splitter->words;
    if (piece > BOUNDARY) {
        buffer_append_byte(words, (char)piece);
        return;
    }
    if (piece == BOUNDARY && splitter->is_whole && words->size > splitter->start)
        buffer_append_byte(words, 0);
    else
        words->size = splitter->start;
    *splitter = (Splitter){ words, words->size, piece == BOUNDARY };
}

void url_words(Chars url, Buffer *words)
{
    Splitter splitter = { words, .is_whole = true };
    words->size = 0;
    for (uint32_t i = 0; i < url.length; i++)
        add_piece(&splitter, classify(chars_at(url, i)));
    add_piece(&splitter, BOUNDARY);
}

/* Past one character, escape, class or group. */
static uint32_t atom_end(Chars pattern, uint32_t at)
{
    uint32_t depth = 0;
    bool in_class = false;
    do {
        uint16_t unit = chars_at(pattern, at++);
        if (unit == '\\')
            at++;
        else if (in_class || unit == '[')
            in_class = unit != ']';
        else
            depth += (unit == '(') - (unit == ')');
    } while ((depth || in_class) && at < pattern.length);
    return at;
}

static int read_atom(Chars atom)
{
    switch (chars_at(atom, 0)) {
    case '\\': /* after a letter or digit, the escape may go on */
        return classify(chars_at(atom, 1)) ? UNREADABLE : BOUNDARY;
    case '{':
        return UNREADABLE;
    case '[': { /* [aA], as clients write a letter where file names have no case */
        int letter = atom.length == 4 ? classify(chars_at(atom, 1)) : BOUNDARY;
        return letter && letter == classify(chars_at(atom, 2)) ? letter : UNKNOWN;
    }
    case '(':
    case '.':
    case '*':
    case '+':
    case '?':
        return UNKNOWN;
    default:
        return classify(chars_at(atom, 0));
    }
}

static bool is_quantifier(uint16_t unit)
{
    return unit == '*' || unit == '+' || unit == '?' || unit == '{';
}

void url_words_of_alternative(Chars pattern, uint32_t *position, Buffer *words)
{
    Splitter splitter = { .words = words };
    words->size = 0;
    uint32_t at = *position;
    int piece = UNKNOWN;
    while (at < pattern.length && chars_at(pattern, at) != '|') {
        uint32_t end = atom_end(pattern, at);
        if (piece != UNREADABLE)
            piece = read_atom(chars_slice(pattern, at, end));
        bool repeats = end < pattern.length && is_quantifier(chars_at(pattern, end));
        add_piece(&splitter, repeats ? UNKNOWN : piece);
        at = end;
    }
    add_piece(&splitter, UNKNOWN);
    *position = at + 1;
}
