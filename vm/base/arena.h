/* arena.h: zeroed memory that is freed all at once. A zeroed Arena is empty. */
#pragma once
#include "vm/base/base.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    ArenaChunk *chunk;
    char *cursor;
    size_t remaining;
    size_t size; /* of all its chunks */
} Arena;

void arena_grow(Arena *arena, size_t size);
void arena_free(Arena *arena);

/* Frees what was allocated since `mark`, an earlier copy of the arena. */
void arena_rewind(Arena *arena, Arena mark);

/* Not zeroed. */
static inline void *arena_alloc_raw(Arena *arena, size_t size)
{
    size = ALIGN_UP(size, 8);
    if (UNLIKELY(size >= arena->remaining))
        arena_grow(arena, size);
    void *memory = arena->cursor;
    arena->cursor += size;
    arena->remaining -= size;
    return memory;
}

static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_raw(arena, size), 0, size);
}

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

/* VEC_PUSH for a vector whose items live in the arena. */
#define ARENA_PUSH(arena, vec, ...)                                                        \
    do {                                                                                   \
        __typeof__(*(vec)->items) arena_item_ = (__VA_ARGS__);                             \
        if ((vec)->count == (vec)->capacity) {                                             \
            (vec)->capacity = (vec)->capacity * 2 + 2;                                     \
            void *arena_items_ = arena_alloc(arena, (vec)->capacity * sizeof arena_item_); \
            if ((vec)->count)                                                              \
                memcpy(arena_items_, (vec)->items, (vec)->count * sizeof arena_item_);     \
            (vec)->items = arena_items_;                                                   \
        }                                                                                  \
        (vec)->items[(vec)->count++] = arena_item_;                                        \
    } while (0)
