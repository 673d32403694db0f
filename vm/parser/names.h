/* names.h: the distinct spellings that one compilation meets. Equal text gives the same Name, so
 * names compare by pointer. Only those that reach the bytecode ever become heap strings. */
#pragma once
#include "vm/base/arena.h"
#include "vm/base/chars.h"
#include "vm/parser/token.h"

typedef struct Name {
    Chars chars;
    struct Name *next_in_bucket;
    struct Variable *binding; /* the innermost declaration among the scopes still open */
    struct String *string;    /* the interned string, once something has needed it */
    uint32_t hash;
    uint32_t mark;               /* scratch for passes that must visit each name once */
    uint32_t summary_offset;     /* of its text in the FunctionSummaries; 0 if absent */
    uint8_t word;                /* the TokenKind that it spells */
    bool is_script_variable : 1; /* declared at the top level of the script being compiled */
    /* What a TypeScript file says of it without declaring a variable. */
    bool is_type : 1, is_ambient : 1, is_imported : 1;
} Name;

typedef struct NameTable {
    Arena arena;
    Name **buckets;
    uint32_t mask;
    uint32_t count;
} NameTable;

void names_init(NameTable *table);
void names_free(NameTable *table);

static inline uint32_t name_hash_step(uint32_t hash, uint32_t unit)
{
    return (hash ^ unit) * 0x01000193;
}

/* `chars` must outlive the table. */
Name *name_borrow_hashed(NameTable *table, Chars chars, uint32_t hash);
Name *name_borrow(NameTable *table, Chars chars);

Name *name_copy(NameTable *table, Chars chars);
Name *name_of_word(NameTable *table, TokenKind word);

static inline bool name_is_private(const Name *name)
{
    return name->chars.length && chars_at(name->chars, 0) == '#';
}
