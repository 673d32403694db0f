/* custom.c: objects that print themselves, by Node's convention: a method under the symbol
 * nodejs.util.inspect.custom takes (depth, options, inspect) and gives text, or a value to show. */
#include <limits.h>

#include "vm/core/objects/collection.h"
#include "vm/core/runtime/builtin.h"
#include "vm/inspect/display/printer.h"

Key custom_method_key(Vm *vm)
{
    Collection *registry = AS(Collection, vm->symbol_registry.value);
    return registry
               ? collection_get(vm, registry, VALUE(intern_text(vm, "nodejs.util.inspect.custom")))
               : VALUE_HOLE;
}

static Color color_of_type(Vm *vm, Value type)
{
    static const struct {
        const char *type;
        Color color;
    } colors[] = {
        { "special", COLOR_SPECIAL }, { "number", COLOR_NUMBER },    { "bigint", COLOR_NUMBER },
        { "boolean", COLOR_NUMBER },  { "undefined", COLOR_ABSENT }, { "null", COLOR_NULL },
        { "string", COLOR_STRING },   { "symbol", COLOR_STRING },    { "date", COLOR_DATE },
        { "regexp", COLOR_REGEXP },
    };
    for (size_t i = 0; value_is_string(type) && i < COUNT_OF(colors); i++) {
        if (string_equals_text(vm, AS(String, type), colors[i].type))
            return colors[i].color;
    }
    return 0;
}

/* options.stylize(text, type). Its datum says whether colours are on. */
static Value stylize(Vm *vm, const Args *args)
{
    Color color = color_of_type(vm, arg(args, 1));
    if (!color || args_callee(args)->data[0] != VALUE_TRUE)
        return arg(args, 0);
    String *plain = NEED(to_string(vm, arg(args, 0)));
    Printer printer = { .style.colors = true };
    Buffer text = { 0 };
    color_begin(&printer, color, &text);
    string_append_utf8(vm, plain, &text);
    color_end(&printer, color, &text);
    return value_or_exception(string_from_buffer(vm, &text));
}

/* Null, as Infinity, stands for no limit. */
static bool read_limit(Vm *vm, Object *options, const char *name, int *limit)
{
    Value value = TRY_OR(object_get(vm, options, key_from_text(vm, name)), false);
    if (value == VALUE_NULL)
        *limit = INT_MAX;
    else if (value_is_number(value))
        *limit = (int)fmax(-1, fmin(value_number(value), INT_MAX));
    return true;
}

static bool read_flag(Vm *vm, Object *options, const char *name, bool *flag)
{
    Value value = TRY_OR(object_get(vm, options, key_from_text(vm, name)), false);
    *flag = value == VALUE_UNDEFINED ? *flag : to_boolean(value);
    return true;
}

/* inspect(value, options) */
static Value inspect(Vm *vm, const Args *args)
{
    VitroStyle style = { .depth = 2, .width = 80, .custom = true };
    if (value_is_object(arg(args, 1))) {
        Object *options = AS(Object, arg(args, 1));
        NEED(read_limit(vm, options, "depth", &style.depth) &&
             read_limit(vm, options, "breakLength", &style.width) &&
             read_flag(vm, options, "colors", &style.colors) &&
             read_flag(vm, options, "showHidden", &style.show_hidden) &&
             read_flag(vm, options, "customInspect", &style.custom));
    }
    Buffer text = { 0 };
    if (display_value(vm, arg(args, 0), &style, &text))
        return value_or_exception(string_from_buffer(vm, &text));
    buffer_free(&text);
    return VALUE_EXCEPTION;
}

static Value depth_value(const Printer *printer, int levels_open)
{
    int depth = printer->style.depth;
    return depth == INT_MAX ? VALUE_NULL : value_from_int64(printer->vm, depth - levels_open);
}

static Value make_options(const Printer *printer)
{
    static const Builtin stylize_builtin = METHOD("stylize", stylize, 2, NONE);
    Vm *vm = printer->vm;
    Value colors = value_from_bool(printer->style.colors);
    const struct {
        const char *name;
        Value value;
    } members[] = {
        { "stylize", native_closure(vm, &stylize_builtin, colors, VALUE_UNDEFINED) },
        { "showHidden", value_from_bool(printer->style.show_hidden) },
        { "depth", depth_value(printer, 0) },
        { "colors", colors },
        { "customInspect", VALUE_TRUE },
        { "maxArrayLength", value_from_smi(ITEMS_SHOWN) },
        { "breakLength", value_from_int64(vm, printer->style.width) },
    };
    Object *options = object_new(vm);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        object_add(vm, options, key_from_text(vm, members[i].name), members[i].value,
                   PROPERTY_DEFAULT);
    return VALUE(options);
}

/* A prototype has the method for its instances' sake. */
static bool is_class_prototype(Vm *vm, Object *object)
{
    Value constructor = object_peek(vm, object, KEY(vm, constructor));
    return value_is_object(constructor) &&
           object_peek(vm, AS(Object, constructor), KEY(vm, prototype)) == VALUE(object);
}

/* Methods that keep giving new objects with methods end in a RangeError. */
static Value call_method(const Printer *printer, Value method, Value receiver)
{
    static const Builtin inspect_builtin = METHOD("inspect", inspect, 2, NONE);
    Vm *vm = printer->vm;
    NEED(vm_check_recursion(vm));
    return CALL(vm, method, receiver, depth_value(printer, printer->level), make_options(printer),
                VALUE(native_function_new(vm, &inspect_builtin)));
}

bool print_custom(Printer *printer, Object *object, Value receiver, Buffer *out)
{
    Vm *vm = printer->vm;
    if (!printer->custom_key || printer->thrown || vm->unwinding)
        return false;
    Value method = object_peek(vm, object, printer->custom_key);
    if (!value_is_callable(method) || is_class_prototype(vm, object))
        return false;
    Value shown = call_method(printer, method, receiver);
    if (shown == receiver)
        return false;
    if (shown == VALUE_EXCEPTION) {
        vm_catch(vm, &printer->thrown);
    } else if (value_is_string(shown)) {
        Buffer text = { 0 };
        string_append_utf8(vm, AS(String, shown), &text);
        append_indented(printer, &text, out);
        buffer_free(&text);
    } else {
        print_value(printer, shown, out);
        KEEP_ALIVE(shown); /* no tail call, so that an endless chain runs out of stack */
    }
    return true;
}
