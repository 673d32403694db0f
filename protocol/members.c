#include "protocol/members.h"

#include "protocol/remote_object.h"
#include "protocol/synthetic.h"
#include "vm/core/bytecode/scope_info.h"
#include "vm/core/objects/array_buffer.h"
#include "vm/core/objects/proxy.h"
#include "vm/core/objects/weak.h"
#include "vm/core/runtime/conversions.h"
#include "vm/core/runtime/errors.h"
#include "vm/core/runtime/promise.h"
#include "vm/core/runtime/builtin.h"

static bool visit_key(Vm *vm, Object *object, Key key, MemberVisitor *visit, void *data)
{
    Descriptor descriptor;
    int found = object_get_own(vm, object, key, &descriptor);
    if (found < 0) { /* a module's export in its dead zone */
        remote_recover(vm);
        descriptor = data_descriptor(VALUE_HOLE, PROPERTY_ENUMERABLE);
    }
    /* People expect to see an error's stack without calling its getter. */
    if (found && object->cell.kind == KIND_ERROR && descriptor_is_error_stack(&descriptor))
        descriptor =
            data_descriptor(error_stack(vm, (ErrorObject *)object, false), PROPERTY_HIDDEN);
    return !found || visit(data, key, &descriptor);
}

/* Their indices run from 0 and are stored nowhere. */
static uint32_t implied_index_count(Object *object)
{
    if (object->cell.kind == KIND_STRING_WRAPPER)
        return AS(String, unwrap_primitive(VALUE(object)))->length;
    return value_is_typed_array(VALUE(object)) ? view_current_length((TypedArray *)object) : 0;
}

static bool visit_sparse(Vm *vm, Object *object, bool indexed, MemberVisitor *visit, void *data)
{
    ValueList keys = { 0 };
    if (!(implied_index_count(object) ? ordinary_own_keys : object_own_keys)(vm, object, &keys))
        remote_recover(vm);
    for (uint32_t i = 0, index; i < keys.count; i++) {
        Key key = value_list_get(&keys, i);
        if (key_to_array_index(key, &index) == indexed && !visit_key(vm, object, key, visit, data))
            return false;
    }
    return true;
}

static bool is_sparse(const Vm *vm, const Object *object)
{
    return object_shape(vm, object)->cell.flags & SHAPE_SPARSE;
}

bool members_visit_indexed(Vm *vm, Object *object, MemberVisitor *visit, void *data)
{
    if (object->cell.kind == KIND_PROXY)
        return true;
    for (uint32_t i = 0, count = implied_index_count(object); i < count; i++)
        if (!visit_key(vm, object, key_from_index(vm, i), visit, data))
            return false;
    if (is_sparse(vm, object))
        return visit_sparse(vm, object, true, visit, data);
    const ValueArray *elements = object->elements;
    for (uint32_t i = 0; i < elements->cell.size; i++) {
        Descriptor descriptor = data_descriptor(elements->values[i], PROPERTY_DEFAULT);
        if (descriptor.value != VALUE_HOLE && !visit(data, key_from_index(vm, i), &descriptor))
            return false;
    }
    return true;
}

typedef enum KeyClass { STRING_KEYS, SYMBOL_KEYS, OTHER_KEYS } KeyClass;

static KeyClass class_of_key(Key key)
{
    if (value_is_symbol(key))
        return key_is_private(key) ? OTHER_KEYS : SYMBOL_KEYS;
    return value_is_string(key) ? STRING_KEYS : OTHER_KEYS;
}

/* Reading a lazy property may replace the shape. */
static bool visit_shape(Vm *vm, Object *object, KeyClass wanted, MemberVisitor *visit, void *data)
{
    for (uint32_t slot = 0; slot < object_shape(vm, object)->count; slot++) {
        Key key = shape_property(object_shape(vm, object), slot)->key;
        if (class_of_key(key) == wanted && !visit_key(vm, object, key, visit, data))
            return false;
    }
    return true;
}

static bool visit_in_order(Vm *vm, Object *object, MemberVisitor *visit, void *data)
{
    CellKind kind = object->cell.kind;
    if (kind == KIND_PROXY)
        return true;
    if (object_shape(vm, object)->cell.flags & SHAPE_LAZY_FUNCTION)
        function_materialize(vm, (Function *)object);
    if (is_sparse(vm, object))
        return visit_sparse(vm, object, false, visit, data);
    return (kind != KIND_ARRAY || visit_key(vm, object, KEY(vm, length), visit, data)) &&
           visit_shape(vm, object, STRING_KEYS, visit, data) &&
           visit_shape(vm, object, SYMBOL_KEYS, visit, data);
}

static bool has_special_properties(const Vm *vm, const Object *object)
{
    return object_shape(vm, object)->cell.flags & SHAPE_HAS_SPECIAL_PROPERTIES;
}

typedef struct NamePass {
    MemberVisitor *visit;
    void *data;
    bool wants_enumerable_strings;
} NamePass;

static bool visit_in_pass(void *data, Key key, const Descriptor *descriptor)
{
    const NamePass *pass = data;
    bool is_enumerable_string =
        descriptor->attributes & PROPERTY_ENUMERABLE && !value_is_symbol(key);
    return is_enumerable_string != pass->wants_enumerable_strings ||
           pass->visit(pass->data, key, descriptor);
}

bool members_visit_named(Vm *vm, Object *object, MemberVisitor *visit, void *data)
{
    return visit_in_order(vm, object, visit_in_pass, &(NamePass){ visit, data, true }) &&
           visit_in_order(vm, object, visit_in_pass, &(NamePass){ visit, data, false });
}

void members_visit_for_accessors(Vm *vm, Object *object, bool with_indices, MemberVisitor *visit,
                                 void *data)
{
    if (with_indices && is_sparse(vm, object))
        visit_sparse(vm, object, true, visit, data);
    if (has_special_properties(vm, object) || object->cell.kind != KIND_OBJECT)
        members_visit_named(vm, object, visit, data);
}

bool members_is_shadowed(Vm *vm, Object *object, const Object *holder, Key key)
{
    Descriptor unused;
    for (Object *below = object; below != holder; below = object_prototype(vm, below)) {
        int found = object_get_own(vm, below, key, &unused);
        if (found < 0)
            remote_recover(vm);
        if (found)
            return true;
    }
    return false;
}

static bool has_pure_getter(const Descriptor *property)
{
    if (!descriptor_is_accessor(property) || !value_is_kind(property->getter, KIND_NATIVE_FUNCTION))
        return false;
    const Builtin *getter = AS(Function, property->getter)->builtin;
    return getter->flags & BUILTIN_EMBEDDER && getter->effect == EFFECT_NONE;
}

/* The checks for side effects are among the hooks, which are hidden. */
bool members_call_pure_getter(Vm *vm, Object *object, const Descriptor *property, Descriptor *out)
{
    NEED_OR(has_pure_getter(property) && !vm->checks_side_effects, false);
    Value value = CALL(vm, property->getter, VALUE(object));
    if (value == VALUE_EXCEPTION) {
        remote_recover(vm);
        return false;
    }
    unsigned writable = property->setter != VALUE_UNDEFINED ? PROPERTY_WRITABLE : 0;
    *out = data_descriptor(value, property->attributes | writable);
    return true;
}

typedef struct InheritedPass {
    Vm *vm;
    Object *object, *holder;
    MemberVisitor *visit;
    void *data;
} InheritedPass;

static bool visit_if_pure(void *data, Key key, const Descriptor *descriptor)
{
    const InheritedPass *pass = data;
    Descriptor result;
    return !has_pure_getter(descriptor) ||
           members_is_shadowed(pass->vm, pass->object, pass->holder, key) ||
           !members_call_pure_getter(pass->vm, pass->object, descriptor, &result) ||
           pass->visit(pass->data, key, &result);
}

bool members_visit_inherited_pure(Vm *vm, Object *object, MemberVisitor *visit, void *data)
{
    if (object->cell.kind != KIND_HOST_OBJECT)
        return true;
    InheritedPass pass = { vm, object, object_prototype(vm, object), visit, data };
    for (; pass.holder && pass.holder->cell.kind == KIND_OBJECT &&
           pass.holder != INTRINSIC(vm, OBJECT_PROTOTYPE);
         pass.holder = object_prototype(vm, pass.holder))
        NEED_OR(visit_in_order(vm, pass.holder, visit_if_pure, &pass), false);
    return true;
}

static void add(Slots *slots, const char *name, Value value)
{
    assert(slots->count < COUNT_OF(slots->items));
    slots->items[slots->count++] = (Slot){ name, value };
}

static Value text_value(Vm *vm, const char *text)
{
    return VALUE(intern_text(vm, text));
}

static Value cell_or_null(const void *cell)
{
    return cell ? VALUE(cell) : VALUE_NULL;
}

Slots members_attributes(Vm *vm, Object *object)
{
    Slots slots;
    slots.count = 0;
    CellKind kind = object->cell.kind;
    if (kind == KIND_MAP || kind == KIND_SET) {
        add(&slots, "size", value_from_int64(vm, ((Collection *)object)->size));
    } else if (value_is_any_buffer(VALUE(object))) {
        add(&slots, "byteLength",
            value_from_int64(vm, buffer_current_length((ArrayBuffer *)object)));
    } else if (kind_is_typed_array(kind) || kind == KIND_DATA_VIEW) {
        TypedArray *view = (TypedArray *)object;
        uint32_t length = view_current_length(view);
        add(&slots, "buffer", VALUE(view_buffer(vm, view)));
        add(&slots, "byteLength", value_from_int64(vm, view_byte_length(view)));
        add(&slots, "byteOffset",
            value_from_int64(vm, view_is_out_of_bounds(view) ? 0 : view->byte_offset));
        if (kind != KIND_DATA_VIEW)
            add(&slots, "length", value_from_int64(vm, length));
    }
    return slots;
}

static void add_promise_slots(Vm *vm, Slots *slots, const Promise *promise)
{
    static const char *const names[] = { "pending", "fulfilled", "rejected" };
    PromiseState state = promise_state(promise);
    add(slots, "[[PromiseState]]", text_value(vm, names[state]));
    add(slots, "[[PromiseResult]]", state == PROMISE_PENDING ? VALUE_UNDEFINED : promise->result);
}

static const char *generator_state(const Coroutine *generator)
{
    return generator->state == GENERATOR_DONE ? "closed"
           : generator->is_suspended          ? "suspended"
                                              : "running";
}

static void add_state_slots(Vm *vm, Slots *slots, Object *object)
{
    CellKind kind = object->cell.kind;
    if (unwrap_primitive(VALUE(object)) != VALUE(object))
        add(slots, "[[PrimitiveValue]]", unwrap_primitive(VALUE(object)));
    else if (kind == KIND_PROMISE)
        add_promise_slots(vm, slots, (Promise *)object);
    else if (kind == KIND_COROUTINE)
        add(slots, "[[GeneratorState]]", text_value(vm, generator_state((Coroutine *)object)));
    else if (kind == KIND_WEAK_REF)
        add(slots, "[[WeakRefTarget]]", ((WeakRef *)object)->target);
}

static Value location_in(Inspector *inspector, const FunctionInfo *info, uint32_t position)
{
    return synthetic_new(inspector, SYNTHETIC_LOCATION, VALUE(info->script),
                         value_from_smi((int32_t)position));
}

static void add_closure_slots(Inspector *inspector, Slots *slots, Function *closure)
{
    const FunctionInfo *info = closure->info;
    if (info->cell.flags & FUNCTION_BUILTIN)
        return;
    add(slots, "[[FunctionLocation]]", location_in(inspector, info, info->position));
    if (info->cell.flags & FUNCTION_GENERATOR)
        add(slots, "[[IsGenerator]]", VALUE_TRUE);
    add(slots, "[[Scopes]]", synthetic_scopes(inspector, closure));
}

static void add_generator_slots(Inspector *inspector, Slots *slots, const Coroutine *generator)
{
    const FunctionInfo *info = generator->function->info;
    uint32_t position = generator->is_suspended
                            ? function_position_at(info, generator->resume_offset - 1)
                            : info->position;
    add(slots, "[[GeneratorLocation]]", location_in(inspector, info, position));
    add(slots, "[[GeneratorFunction]]", VALUE(generator->function));
    add(slots, "[[GeneratorReceiver]]",
        generator->receiver ? generator->receiver : VALUE_UNDEFINED);
}

static void add_bound_slots(Vm *vm, Slots *slots, const BoundFunction *bound)
{
    add(slots, "[[TargetFunction]]", VALUE(bound->target));
    add(slots, "[[BoundThis]]", bound->receiver);
    Array *arguments = array_from_values(vm, bound->arguments->values, bound->arguments->cell.size);
    if (arguments)
        add(slots, "[[BoundArgs]]", VALUE(arguments));
    else
        remote_recover(vm);
}

static void add_proxy_slots(Slots *slots, const Proxy *proxy)
{
    add(slots, "[[Handler]]", cell_or_null(proxy->handler));
    add(slots, "[[Target]]", cell_or_null(proxy->target));
    add(slots, "[[IsRevoked]]", value_from_bool(!proxy->target));
}

static void add_buffer_slots(Vm *vm, Slots *slots, ArrayBuffer *buffer)
{
    if (buffer_is_detached(buffer)) {
        add(slots, "[[IsDetached]]", VALUE_TRUE);
        return;
    }
    uint32_t length = buffer_current_length(buffer);
    add(slots, "[[Uint8Array]]", VALUE(view_new(vm, KIND_UINT8_ARRAY, NULL, buffer, 0, length)));
    add(slots, "[[ArrayBufferByteLength]]", value_from_int64(vm, length));
}

static bool is_collection_iterator(const Object *object)
{
    return object->cell.kind == KIND_MAP_ITERATOR || object->cell.kind == KIND_SET_ITERATOR;
}

static void add_iterator_slots(Vm *vm, Slots *slots, const CollectionIterator *iterator)
{
    static const char *const names[] = { "keys", "values", "entries" };
    add(slots, "[[IteratorHasMore]]", value_from_bool(members_entry_count(&iterator->object)));
    add(slots, "[[IteratorKind]]", text_value(vm, names[iterator->view]));
}

Slots members_internal(Inspector *inspector, Object *object, bool for_preview)
{
    Vm *vm = inspector->vm;
    CellKind kind = object->cell.kind;
    Slots slots;
    slots.count = 0;
    if (!for_preview && kind != KIND_PROXY && object_prototype(vm, object))
        add(&slots, "[[Prototype]]", VALUE(object_prototype(vm, object)));
    add_state_slots(vm, &slots, object);
    if (for_preview)
        return slots;
    if (kind == KIND_FUNCTION)
        add_closure_slots(inspector, &slots, (Function *)object);
    else if (kind == KIND_BOUND_FUNCTION)
        add_bound_slots(vm, &slots, (BoundFunction *)object);
    else if (kind == KIND_COROUTINE)
        add_generator_slots(inspector, &slots, (Coroutine *)object);
    else if (kind == KIND_PROXY)
        add_proxy_slots(&slots, (Proxy *)object);
    else if (value_is_any_buffer(VALUE(object)))
        add_buffer_slots(vm, &slots, (ArrayBuffer *)object);
    else if (is_collection_iterator(object))
        add_iterator_slots(vm, &slots, (CollectionIterator *)object);
    if (members_has_entries(object))
        add(&slots, "[[Entries]]", synthetic_entries(inspector, object));
    return slots;
}

bool members_has_entries(const Object *object)
{
    CellKind kind = object->cell.kind;
    return kind == KIND_MAP || kind == KIND_SET || kind == KIND_WEAK_MAP || kind == KIND_WEAK_SET ||
           is_collection_iterator(object);
}

EntryWalk members_walk_entries(const Object *object)
{
    if (is_collection_iterator(object)) {
        const CollectionIterator *iterator = (const CollectionIterator *)object;
        return (EntryWalk){ iterator->collection, iterator->cursor, iterator->view };
    }
    const Collection *collection = (const Collection *)object;
    return (EntryWalk){ .collection = collection,
                        .view =
                            collection_has_values(collection) ? VIEW_OF_ENTRIES : VIEW_OF_KEYS };
}

bool members_next_entry(EntryWalk *walk, Value *key, Value *value)
{
    if (!walk->collection || !collection_next(walk->collection, &walk->cursor, key, value))
        return false;
    if (walk->view == VIEW_OF_KEYS)
        *value = *key;
    if (walk->view != VIEW_OF_ENTRIES)
        *key = VALUE_HOLE;
    return true;
}

uint32_t members_entry_count(const Object *object)
{
    if (!is_collection_iterator(object))
        return ((const Collection *)object)->size;
    uint32_t count = 0;
    Value key, value;
    for (EntryWalk walk = members_walk_entries(object); members_next_entry(&walk, &key, &value);)
        count++;
    return count;
}
