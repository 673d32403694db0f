#include "vm/parser/names.h"

#include "vm/base/memory.h"

enum { INITIAL_BUCKETS = 64 };

/* A byte made of a word's first and last character and its length. Searching these with memchr
 * passes over nearly every other name in a few instructions, with no table to build. */
#define WORD_SIGNATURE(first, last, length) ((uint8_t)((first)*37 + (last)*5 + (length)*16))

// clang-format off
static const uint8_t word_signatures[] = {
#define X(name, text, ...) WORD_SIGNATURE(text[0], text[sizeof(text) - 2], sizeof(text) - 1),
    WORDS(X)
#undef X
};
static const uint8_t word_kinds[] = {
#define X(name, ...) TOKEN_##name,
    WORDS(X)
#undef X
};
// clang-format on

void names_init(NameTable *table)
{
    *table = (NameTable){ .mask = INITIAL_BUCKETS - 1 };
    table->buckets = mem_zeroed(INITIAL_BUCKETS * sizeof(Name *));
}

void names_free(NameTable *table)
{
    arena_free(&table->arena);
    free(table->buckets);
}

static ALWAYS_INLINE bool same_text(Chars a, Chars b)
{
    if (a.length != b.length)
        return false;
    if (a.wide == b.wide)
        return !memcmp(a.data, b.data, (size_t)a.length << a.wide);
    for (uint32_t i = 0; i < a.length; i++) {
        if (chars_at(a, i) != chars_at(b, i))
            return false;
    }
    return true;
}

static Chars word_text(TokenKind word)
{
    return chars_latin1(token_info[word].text, token_info[word].length);
}

static TokenKind classify(Chars chars)
{
    if (chars.length < 2 || chars.length >= sizeof token_info[0].text)
        return TOKEN_IDENTIFIER;
    uint8_t signature =
        WORD_SIGNATURE(chars_at(chars, 0), chars_at(chars, chars.length - 1), chars.length);
    const uint8_t *end = word_signatures + COUNT_OF(word_signatures);
    for (const uint8_t *at = word_signatures; (at = memchr(at, signature, end - at)); at++) {
        TokenKind word = word_kinds[at - word_signatures];
        if (same_text(chars, word_text(word)))
            return word;
    }
    return TOKEN_IDENTIFIER;
}

static inline Name **bucket_of(const NameTable *table, uint32_t hash)
{
    return &table->buckets[(hash * 0x9E3779B1u >> 10) & table->mask];
}

static void link_name(NameTable *table, Name *name)
{
    Name **bucket = bucket_of(table, name->hash);
    name->next_in_bucket = *bucket;
    *bucket = name;
}

static void grow(NameTable *table)
{
    Name **old = table->buckets;
    uint32_t old_size = table->mask + 1;
    table->mask = old_size * 4 - 1;
    table->buckets = mem_zeroed((table->mask + 1) * sizeof(Name *));
    for (uint32_t i = 0; i < old_size; i++) {
        for (Name *name = old[i], *next; name; name = next) {
            next = name->next_in_bucket;
            link_name(table, name);
        }
    }
    free(old);
}

static NOINLINE Name *add(NameTable *table, Chars chars, uint32_t hash)
{
    if (table->count++ > table->mask / 2)
        grow(table);
    Name *name = ARENA_NEW(&table->arena, Name);
    name->chars = chars;
    name->hash = hash;
    name->word = classify(chars);
    link_name(table, name);
    return name;
}

Name *name_borrow_hashed(NameTable *table, Chars chars, uint32_t hash)
{
    for (Name *name = *bucket_of(table, hash); name; name = name->next_in_bucket) {
        if (name->hash == hash && same_text(name->chars, chars))
            return name;
    }
    return add(table, chars, hash);
}

Name *name_borrow(NameTable *table, Chars chars)
{
    uint32_t hash = 0;
    for (uint32_t i = 0; i < chars.length; i++)
        hash = name_hash_step(hash, chars_at(chars, i));
    return name_borrow_hashed(table, chars, hash);
}

Name *name_copy(NameTable *table, Chars chars)
{
    uint32_t count = table->count;
    Name *name = name_borrow(table, chars);
    if (table->count != count) {
        size_t size = (size_t)chars.length << chars.wide;
        name->chars.data = memcpy(arena_alloc(&table->arena, size), chars.data, size);
    }
    return name;
}

Name *name_of_word(NameTable *table, TokenKind word)
{
    return name_borrow(table, word_text(word));
}
