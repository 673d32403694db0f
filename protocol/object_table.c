#include "protocol/object_table.h"

enum { CHUNK_SIZE = 128 };

/* A run of ids of one group. The values are on the heap, so a minor collection skips old ones. */
typedef struct ObjectChunk {
    Root values;
    uint64_t first_id;
    uint32_t used, live;
    char group[];
} ObjectChunk;

static Value value_in(const ObjectChunk *chunk, uint64_t id)
{
    return inspect_row_values(chunk->values.value)[id - chunk->first_id];
}

static ObjectChunk *chunk_with_room(const ObjectTable *table, const char *group)
{
    for (uint32_t i = table->chunks.count; i--;) {
        ObjectChunk *chunk = table->chunks.items[i];
        if (!strcmp(chunk->group, group))
            return chunk->used < CHUNK_SIZE ? chunk : NULL;
    }
    return NULL;
}

uint64_t object_table_add(Vm *vm, ObjectTable *table, uint64_t *next_id, Value value,
                          const char *group)
{
    group = group ? group : "";
    ObjectChunk *chunk = chunk_with_room(table, group);
    if (!chunk) {
        size_t group_size = strlen(group) + 1;
        chunk = mem_zeroed(sizeof *chunk + group_size);
        memcpy(chunk->group, group, group_size);
        root_hold(vm, &chunk->values, inspect_new_row(vm, CHUNK_SIZE));
        chunk->first_id = *next_id + 1;
        *next_id += CHUNK_SIZE;
        VEC_PUSH(&table->chunks, chunk);
    }
    inspect_row_set(vm, chunk->values.value, chunk->used, value);
    chunk->live++;
    return chunk->first_id + chunk->used++;
}

/* The index of the chunk in which `id` is live, or -1. */
static int32_t find_chunk(const ObjectTable *table, uint64_t id)
{
    for (uint32_t low = 0, high = table->chunks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const ObjectChunk *chunk = table->chunks.items[middle];
        if (id < chunk->first_id)
            high = middle;
        else if (id - chunk->first_id >= CHUNK_SIZE)
            low = middle + 1;
        else
            return value_in(chunk, id) ? (int32_t)middle : -1;
    }
    return -1;
}

Value object_table_find(const ObjectTable *table, uint64_t id, const char **group)
{
    int32_t index = find_chunk(table, id);
    if (index < 0)
        return VALUE_HOLE;
    const ObjectChunk *chunk = table->chunks.items[index];
    *group = chunk->group;
    return value_in(chunk, id);
}

static void free_chunk(ObjectChunk *chunk)
{
    root_release(&chunk->values);
    free(chunk);
}

void object_table_release(Vm *vm, ObjectTable *table, uint64_t id)
{
    int32_t index = find_chunk(table, id);
    if (index < 0)
        return;
    ObjectChunk *chunk = table->chunks.items[index];
    inspect_row_set(vm, chunk->values.value, (uint32_t)(id - chunk->first_id), VALUE_HOLE);
    if (!--chunk->live) {
        free_chunk(chunk);
        VEC_REMOVE(&table->chunks, index);
    }
}

void object_table_release_group(ObjectTable *table, const char *group, uint32_t kept)
{
    uint32_t live = 0, count = 0;
    VEC_FOR_EACH (chunk, &table->chunks)
        live += strcmp((*chunk)->group, group) ? 0 : (*chunk)->live;
    VEC_FOR_EACH (chunk, &table->chunks) {
        if (live > kept && !strcmp((*chunk)->group, group)) {
            live -= (*chunk)->live;
            free_chunk(*chunk);
        } else {
            table->chunks.items[count++] = *chunk;
        }
    }
    table->chunks.count = count;
}

void object_table_free(ObjectTable *table)
{
    VEC_FOR_EACH (chunk, &table->chunks)
        free_chunk(*chunk);
    VEC_FREE(&table->chunks);
}
