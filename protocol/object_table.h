/* object_table.h: the values that one client holds by id, and the groups that release them.
 * Ids are never reused, in any session, so a stale or foreign one finds nothing. */
#pragma once
#include "vm/base/vec.h"
#include "vm/inspect/values.h"

typedef struct ObjectTable {
    VEC(struct ObjectChunk *) chunks; /* by ascending id */
} ObjectTable;

/* `*next_id` is the counter that all of an inspector's tables share. A NULL group is "". */
uint64_t object_table_add(Vm *vm, ObjectTable *table, uint64_t *next_id, Value value,
                          const char *group);

/* The hole if there is no such id. */
Value object_table_find(const ObjectTable *table, uint64_t id, const char **group);

void object_table_release(Vm *vm, ObjectTable *table, uint64_t id);

/* Releases all of the group but about its `kept` newest values. */
void object_table_release_group(ObjectTable *table, const char *group, uint32_t kept);

void object_table_free(ObjectTable *table);
