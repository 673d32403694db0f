/* display.c: walks a value: depth, cycles, elements and properties. */
#include "vm/inspect/display/printer.h"

enum {
    OUTPUT_BUDGET = 64 << 20,
    LEVELS_MAX = 1000,
    /* An object goes on one line only if no more than so many levels are open inside it. */
    LEVELS_ON_A_LINE = 2,
};

static void print_member_value(Printer *printer, const Member *member, Buffer *out)
{
    if (!member->is_accessor) {
        print_value(printer, member->value, out);
        return;
    }
    bool gets = member->getter != VALUE_UNDEFINED, sets = member->setter != VALUE_UNDEFINED;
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

typedef struct Collector {
    Printer *printer;
    Parts *parts;
    bool is_error;
    uint32_t next_index; /* of a list: the one after the last that was shown */
} Collector;

static bool add_element(void *data, const Member *element)
{
    Collector *collector = data;
    Parts *parts = collector->parts;
    uint32_t index = 0;
    if (parts->entries.count >= ITEMS_SHOWN)
        return false;
    key_to_array_index(element->key, &index);
    add_holes(collector->printer, parts, index - collector->next_index);
    print_member_value(collector->printer, element, parts_add(parts));
    parts->items_are_numbers &= value_is_number(element->value) || value_is_bigint(element->value);
    collector->next_index = index + 1;
    return true;
}

static void collect_elements(Printer *printer, Value list, Parts *parts)
{
    Collector collector = { .printer = printer, .parts = parts };
    parts->items_are_numbers = true;
    inspect_visit_indices(&(MemberWalk){ printer->vm, add_element, .data = &collector }, list);
    uint32_t rest = (uint32_t)MAX(inspect_size(printer->vm, list) - collector.next_index, 0);
    bool is_cut = parts->entries.count >= ITEMS_SHOWN;
    add_holes(printer, parts, is_cut ? 0 : rest);
    parts->item_count = parts->entries.count;
    parts_add_remainder(parts, is_cut ? rest : 0);
}

/* An error has its name, message and stack in its head. */
static bool is_shown(const Collector *collector, const Member *member)
{
    Vm *vm = collector->printer->vm;
    Key key = member->key;
    if (collector->is_error &&
        (key == KEY(vm, name) || key == KEY(vm, message) || key == KEY(vm, stack)))
        return false;
    return member->is_enumerable || collector->printer->style.show_hidden;
}

static bool add_property(void *data, const Member *member)
{
    const Collector *collector = data;
    Buffer *entry = parts_add(collector->parts);
    print_key(collector->printer, member->key, member->is_enumerable, entry);
    print_member_value(collector->printer, member, entry);
    return true;
}

static bool add_if_shown(void *collector, const Member *member)
{
    return !is_shown(collector, member) || add_property(collector, member);
}

/* The errors behind an error matter, though they are not enumerable. */
static bool add_if_cause(void *data, const Member *member)
{
    Vm *vm = ((Collector *)data)->printer->vm;
    Key key = member->key;
    bool is_cause = key == KEY(vm, cause) || key == KEY(vm, errors) || key == KEY(vm, error) ||
                    key == KEY(vm, suppressed);
    return !is_cause || member->is_enumerable || add_property(data, member);
}

static void collect_properties(Printer *printer, Object *object, Parts *parts)
{
    Collector collector = { printer, parts, .is_error = object->cell.kind == KIND_ERROR };
    MemberWalk walk = { printer->vm, add_if_shown, &collector, .keeps_order = true };
    if (parts->brackets[0] == '[')
        collect_elements(printer, VALUE(object), parts);
    else if (object->cell.kind != KIND_STRING_WRAPPER)
        inspect_visit_indices(&walk, VALUE(object));
    inspect_visit_names(&walk, VALUE(object));
    walk.visit = add_if_cause;
    if (collector.is_error && !printer->style.show_hidden)
        inspect_visit_names(&walk, VALUE(object));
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
        inspect_recover(printer->vm);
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
    Value target = inspect_proxy_target(value);
    if (!value_is_object(value))
        print_primitive(printer, value, out);
    else if (!target)
        print_colored(printer, COLOR_SPECIAL, out, "<Revoked Proxy>");
    else if (!print_custom(printer, AS(Object, target), value, out) &&
             !print_if_circular(printer, AS(Object, target), out))
        print_object(printer, AS(Object, target), out);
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
