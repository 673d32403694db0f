/* state.h: what a Parser remembers only for TypeScript. Zeroed, it is ready. */
#pragma once
#include "vm/parser/ast.h"

typedef enum MemberRole { MEMBER_IS_NO_VALUE, MEMBER_OF_NAMESPACE, MEMBER_OF_ENUM } MemberRole;

/* A name within a scope, a namespace or an enum: what all of its declarations have in common.
 * Source positions serve as identities, since they are the same in a second pass. */
typedef struct Merged {
    struct Merged *next_in_bucket;
    const Name *name;
    uint32_t owner; /* the `id` of its namespace or enum, or else the start of its scope */
    uint32_t id;
    uint8_t role; /* MemberRole */
    bool has_ended_body;
} Merged;

typedef struct MergedTable {
    Merged **buckets;
    uint32_t capacity, count;
} MergedTable;

/* `import name = root.a.b`, which is declared only once it is known to be used as a value. */
typedef struct Alias {
    Node *local, *root, *value;
    Node *statement; /* empty so far */
    bool is_exported, is_type;
} Alias;

typedef struct TypeScriptState {
    MergedTable merged;
    Merged *namespace;    /* whose body is being read, or NULL */
    VEC(Alias) aliases;   /* of the bodies that are open */
    Node *default_export; /* the statement, if it exports a lone name, which may be a type */
    Name *default_name;
    Node *export_assignment; /* the statement that `export =` amounts to */
    uint8_t *dead_ends;      /* the positions at which a guess has proved wrong */
    uint32_t ambient_values; /* how many have been declared so far */
    Name *last_tag;          /* the word after the `<` of the latest type assertion */
    uint32_t last_tag_at;
    bool needs_second_pass;
} TypeScriptState;
