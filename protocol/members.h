/* members.h: what an object holds, read without running a script. Previews and
 * Runtime.getProperties both list from here. Call with the debugger's hooks hidden. */
#pragma once
#include "protocol/inspector.h"
#include "vm/core/objects/collection.h"
#include "vm/core/runtime/private_members.h"

/* Returns false to stop. A binding that is not initialized has the hole as its value. */
typedef bool MemberVisitor(void *data, Key key, const Descriptor *descriptor);

/* Own properties; as in V8, enumerable names come before the others. Each returns false if it was
 * stopped, and for most objects takes time only for what it visits. A proxy has none. */
bool members_visit_indexed(Vm *vm, Object *object, MemberVisitor *visit, void *data);
bool members_visit_named(Vm *vm, Object *object, MemberVisitor *visit, void *data);

/* Visits in the same order, but passes over storage that cannot hold an accessor. */
void members_visit_for_accessors(Vm *vm, Object *object, bool with_indices, MemberVisitor *visit,
                                 void *data);

/* Whether an object between this one and its prototype `holder` has the key. */
bool members_is_shadowed(Vm *vm, Object *object, const Object *holder, Key key);

/* The one getter that is run: an embedder's, marked VITRO_PURE. Describes its result as data. False
 * for any other property, and if it throws. */
bool members_call_pure_getter(Vm *vm, Object *object, const Descriptor *property, Descriptor *out);

/* The results of those that an instance of an embedder's class inherits. */
bool members_visit_inherited_pure(Vm *vm, Object *object, MemberVisitor *visit, void *data);

typedef struct Slot {
    const char *name;
    Value value;
} Slot;

typedef struct Slots {
    Slot items[8];
    uint32_t count;
} Slots;

/* What the builtin getters of the object's kind would give, such as a Map's size. */
Slots members_attributes(Vm *vm, Object *object);

/* Internal slots such as [[PromiseState]]: all, or the few that a preview shows. */
Slots members_internal(Inspector *inspector, Object *object, bool for_preview);

/* The entries of a collection, or those that its iterator has left. A set's keys are holes. */
typedef struct EntryWalk {
    const Collection *collection; /* NULL for a finished iterator */
    Cursor cursor;
    CollectionView view;
} EntryWalk;

bool members_has_entries(const Object *object);
EntryWalk members_walk_entries(const Object *object);
bool members_next_entry(EntryWalk *walk, Value *key, Value *value);
uint32_t members_entry_count(const Object *object);
