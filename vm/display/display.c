/* display.c: walks a value: depth, cycles, elements and properties. */
#include "vm/core/objects/proxy.h"
#include "vm/core/objects/typed_array.h"
#include "vm/display/printer.h"

enum {
    OUTPUT_BUDGET = 64 << 20,
    LEVELS_MAX = 1000,
    /* An object goes on one line only if no more than so many levels are open inside it. */
    LEVELS_ON_A_LINE = 2,
};

static void ignore_exception(Vm *vm)
{
    Value ignored;
    if (vm->unwinding)
        vm_catch(vm, &ignored);
}

/* A hole for a value stands for a module's export that is not initialized. */
static bool own_property(Vm *vm, Object *object, Key key, Descriptor *out)
{
    int found = object_get_own(vm, object, key, out);
    if (found < 0)
        *out = data_descriptor(VALUE_HOLE, PROPERTY_DEFAULT);
    ignore_exception(vm);
    return found != 0;
}

static void print_property_value(Printer *printer, const Descriptor *property, Buffer *out)
{
    if (!descriptor_is_accessor(property)) {
        print_value(printer, property->value, out);
        return;
    }
    bool gets = property->getter != VALUE_UNDEFINED, sets = property->setter != VALUE_UNDEFINED;
    print_colored(printer, COLOR_SPECIAL, out, "[%s%s%s]", gets ? "Getter" : "",
                  gets && sets ? "/" : "", sets ? "Setter" : "");
}

static void add_holes(Printer *printer, Parts *parts, uint32_t count)
{
    if (!count)
        return;
    print_colored(printer, COLOR_ABSENT, parts_add(parts), "<%u empty item%s>", count,
                  count > 1 ? "s" : "");
    parts->items_are_numbers = false;
}

/* Indices lead the keys. Returns how many there are. */
static uint32_t collect_elements(Printer *printer, Object *list, const ValueList *keys,
                                 Parts *parts)
{
    uint32_t next = 0, count = 0;
    parts->items_are_numbers = true;
    for (uint32_t index;
         count < keys->count && key_to_array_index(value_list_get(keys, count), &index); count++) {
        Descriptor element;
        if (parts->entries.count >= ITEMS_SHOWN ||
            !own_property(printer->vm, list, value_list_get(keys, count), &element))
            continue;
        add_holes(printer, parts, index - next);
        print_property_value(printer, &element, parts_add(parts));
        parts->items_are_numbers &=
            value_is_number(element.value) || value_is_bigint(element.value);
        next = index + 1;
    }
    uint32_t rest = list->cell.kind == KIND_ARRAY ? MAX(((Array *)list)->length, next) - next
                                                  : count - MIN(count, next);
    bool is_cut = parts->entries.count >= ITEMS_SHOWN;
    add_holes(printer, parts, is_cut ? 0 : rest);
    parts->item_count = parts->entries.count;
    parts_add_remainder(parts, is_cut ? rest : 0);
    return count;
}

static bool is_shown(const Printer *printer, const Object *object, Key key, bool is_enumerable)
{
    Vm *vm = printer->vm;
    if (object->cell.kind != KIND_ERROR)
        return is_enumerable || printer->style.show_hidden;
    /* These three are in the head. */
    return (is_enumerable || printer->style.show_hidden) && key != KEY(vm, name) &&
           key != KEY(vm, message) && key != KEY(vm, stack);
}

static void add_property(Printer *printer, Key key, const Descriptor *property, Parts *parts)
{
    Buffer *entry = parts_add(parts);
    print_key(printer, key, property->attributes & PROPERTY_ENUMERABLE, entry);
    print_property_value(printer, property, entry);
}

/* The errors behind an error matter, though they are not enumerable. */
static void collect_causes(Printer *printer, Object *error, Parts *parts)
{
    Vm *vm = printer->vm;
    const Key keys[] = { KEY(vm, cause), KEY(vm, errors), KEY(vm, error), KEY(vm, suppressed) };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Descriptor property;
        if (own_property(vm, error, keys[i], &property) &&
            !(property.attributes & PROPERTY_ENUMERABLE))
            add_property(printer, keys[i], &property, parts);
    }
}

static void collect_properties(Printer *printer, Object *object, Parts *parts)
{
    Vm *vm = printer->vm;
    CellKind kind = object->cell.kind;
    bool hides_indices = kind_is_typed_array(kind) || kind == KIND_STRING_WRAPPER;
    ValueList keys = { 0 };
    (hides_indices ? ordinary_own_keys : object_own_keys)(vm, object, &keys);
    ignore_exception(vm);
    bool has_elements = parts->brackets[0] == '[' && !hides_indices;
    for (uint32_t i = has_elements ? collect_elements(printer, object, &keys, parts) : 0;
         i < keys.count; i++) {
        Key key = value_list_get(&keys, i);
        Descriptor property;
        if (own_property(vm, object, key, &property) &&
            is_shown(printer, object, key, property.attributes & PROPERTY_ENUMERABLE))
            add_property(printer, key, &property, parts);
    }
    if (kind == KIND_ERROR && !printer->style.show_hidden)
        collect_causes(printer, object, parts);
}

/* From 1; 0 for an object that has not been met inside itself. */
static uint32_t cycle_label(const Printer *printer, const Object *object)
{
    for (uint32_t i = 0; i < printer->cycles.count; i++) {
        if (value_list_get(&printer->cycles, i) == VALUE(object))
            return i + 1;
    }
    return 0;
}

static bool print_if_circular(Printer *printer, const Object *object, Buffer *out)
{
    const Ancestor *ancestor = printer->ancestors;
    while (ancestor && ancestor->object != object)
        ancestor = ancestor->parent;
    if (!ancestor)
        return false;
    if (!cycle_label(printer, object) &&
        !value_list_push(printer->vm, &printer->cycles, VALUE(object)))
        ignore_exception(printer->vm);
    print_colored(printer, COLOR_SPECIAL, out, "[Circular *%u]", cycle_label(printer, object));
    return true;
}

static bool is_empty(Vm *vm, const Object *object)
{
    if (object->cell.kind == KIND_ARRAY)
        return ((Array *)object)->length == 0;
    return object->cell.kind == KIND_OBJECT && !object_shape(vm, object)->count &&
           !object->elements->cell.size;
}

/* Past the depth limit. */
static void abbreviate(Printer *printer, Object *object, Parts *parts)
{
    if (parts->head_suffices || is_empty(printer->vm, object))
        return;
    parts->head_suffices = true;
    if (*buffer_text(&parts->head) == '[')
        return;
    Buffer name = parts->head;
    parts->head = (Buffer){ 0 };
    const char *implied = parts->brackets[0] == '[' ? "Array" : "Object";
    const char *text = name.size ? name.bytes : implied;
    print_colored(printer, COLOR_SPECIAL, &parts->head, "[%.*s]", (int)strcspn(text, "("), text);
    buffer_free(&name);
}

static void print_object(Printer *printer, Object *object, Buffer *out)
{
    Parts parts = { 0 };
    int level = printer->level;
    collect_head(printer, object, &parts);
    if (level > MIN(printer->style.depth, LEVELS_MAX) || printer->spent > OUTPUT_BUDGET ||
        native_stack_exhausted(printer->vm)) {
        abbreviate(printer, object, &parts);
    } else {
        Ancestor self = { object, printer->ancestors };
        int deepest_before = printer->deepest_level;
        printer->ancestors = &self;
        printer->deepest_level = printer->level++;
        collect_contents(printer, object, &parts);
        collect_properties(printer, object, &parts);
        printer->level--;
        printer->ancestors = self.parent;
        if (!parts.entries.count)
            printer->deepest_level = deepest_before;
    }
    if (cycle_label(printer, object)) {
        print_colored(printer, COLOR_SPECIAL, out, "<ref *%u>", cycle_label(printer, object));
        buffer_append_byte(out, ' ');
    }
    size_t start = out->size;
    parts_lay_out(printer, &parts, printer->deepest_level - level <= LEVELS_ON_A_LINE, out);
    printer->spent += out->size - start;
}

void print_value(Printer *printer, Value value, Buffer *out)
{
    Value given = value;
    while (value_is_kind(value, KIND_PROXY) && AS(Proxy, value)->target)
        value = VALUE(AS(Proxy, value)->target);
    if (!value_is_object(value))
        print_primitive(printer, value, out);
    else if (value_is_kind(value, KIND_PROXY))
        print_colored(printer, COLOR_SPECIAL, out, "<Revoked Proxy>");
    else if (!print_custom(printer, AS(Object, value), given, out) &&
             !print_if_circular(printer, AS(Object, value), out))
        print_object(printer, AS(Object, value), out);
}

bool display_value(Vm *vm, Value value, const VitroStyle *style, Buffer *out)
{
    Printer printer = { .vm = vm, .style = style ? *style : (VitroStyle){ .depth = 2 } };
    if (printer.style.width <= 0)
        printer.style.width = 80;
    printer.custom_key = printer.style.custom ? custom_method_key(vm) : VALUE_HOLE;
    print_value(&printer, value, out);
    if (printer.thrown && !vm->unwinding)
        vm_rethrow(vm, printer.thrown);
    return !vm->unwinding;
}
