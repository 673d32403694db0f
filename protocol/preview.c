#include "protocol/preview.h"

#include "protocol/description.h"
#include "protocol/members.h"
#include "vm/core/objects/proxy.h"
#include "vm/core/runtime/conversions.h"

enum {
    MAX_NAMES = 5,
    MAX_INDICES = 100,
    MAX_ENTRIES = 5,
    MAX_TABLE_SIDE = 1000,
    MAX_TEXT_LENGTH = 100,
    MAX_NAME_LENGTH = 1000,
    MAX_DIGITS = 10000, /* of a BigInt that is worth spelling out to show its start */
    ELLIPSIS = 0x2026,
};

typedef enum Level { LEVEL_TOP, LEVEL_TABLE, LEVEL_ROW, LEVEL_ENTRY } Level;

typedef struct Preview {
    Inspector *inspector;
    Buffer *out;
    Object *object;
    Level level;
    Value columns;
    uint32_t text_limit;
    uint32_t room; /* for the kind of property being visited */
} Preview;

static void write_preview(Preview preview, const char *key, Value value, String *description);

/* Long text loses its end, or for a string its middle. */
static void write_abbreviated(Vm *vm, Buffer *out, const char *key, String *text, bool keeps_end)
{
    Chars chars = string_chars(vm, text);
    uint16_t units[MAX_TEXT_LENGTH];
    if (chars.length > MAX_TEXT_LENGTH) {
        uint32_t gap = keeps_end ? MAX_TEXT_LENGTH / 2 : MAX_TEXT_LENGTH - 1;
        for (uint32_t i = 0; i < MAX_TEXT_LENGTH; i++)
            units[i] = chars_at(chars, i <= gap ? i : chars.length - MAX_TEXT_LENGTH + i);
        units[gap] = ELLIPSIS;
        chars = chars_utf16(units, MAX_TEXT_LENGTH);
    }
    json_chars(out, key, chars);
}

static String *describe(Inspector *inspector, Value value)
{
    return value_is_bigint(value) && description_is_too_long(value, MAX_DIGITS)
               ? intern_text(inspector->vm, DESCRIPTION_OF_LONG_BIGINT)
               : description_of(inspector, value);
}

static bool is_function(Value value)
{
    return value_is_callable(value) && !value_is_kind(value, KIND_PROXY);
}

static void write_value(const Preview *preview, Value value)
{
    Inspector *inspector = preview->inspector;
    Buffer *out = preview->out;
    if (value_is_smi(value)) {
        JSON_LITERAL(out, "type", "\"number\"");
        json_int_text(out, "value", value_smi(value));
        return;
    }
    description_write_type(inspector, out, value);
    if (is_function(value)) {
        json_text(out, "value", "");
        return;
    }
    String *description = describe(inspector, value);
    write_abbreviated(inspector->vm, out, "value", description,
                      value_is_string(value) || value_is_kind(value, KIND_REGEXP));
    if (preview->level == LEVEL_TABLE && value_is_object(value)) {
        Preview row = *preview;
        row.level = LEVEL_ROW;
        write_preview(row, "valuePreview", value, description);
    }
}

static bool is_chosen_column(Vm *vm, Value columns, Key key)
{
    if (!value_is_kind(columns, KIND_ARRAY))
        return true;
    const ValueArray *names = AS(Object, columns)->elements;
    for (uint32_t i = 0; i < MIN(names->cell.size, MAX_TABLE_SIDE); i++)
        if (value_is_string(names->values[i]) &&
            key_from_string(vm, AS(String, names->values[i])) == key)
            return true;
    return false;
}

static bool is_hidden(const Preview *preview, Key key, const Descriptor *descriptor)
{
    Vm *vm = preview->inspector->vm;
    CellKind kind = preview->object->cell.kind;
    bool length_is_described = kind == KIND_ARRAY || kind == KIND_ARGUMENTS ||
                               kind == KIND_MAPPED_ARGUMENTS || kind == KIND_STRING_WRAPPER;
    if (key == KEY(vm, length) && length_is_described)
        return true;
    if (preview->level == LEVEL_ROW && !is_chosen_column(vm, preview->columns, key))
        return true;
    return descriptor_is_accessor(descriptor) ? descriptor->getter == VALUE_UNDEFINED
                                              : descriptor->value == VALUE_HOLE;
}

static bool write_property(void *data, Key key, const Descriptor *descriptor)
{
    Preview *preview = data;
    if (is_hidden(preview, key, descriptor))
        return true;
    if (!preview->room)
        return false;
    preview->room--;
    Descriptor result;
    if (members_call_pure_getter(preview->inspector->vm, preview->object, descriptor, &result))
        descriptor = &result;
    json_begin_object(preview->out, NULL);
    description_write_key(preview->inspector->vm, preview->out, key, MAX_NAME_LENGTH);
    if (descriptor_is_accessor(descriptor))
        JSON_LITERAL(preview->out, "type", "\"accessor\"");
    else
        write_value(preview, descriptor->value);
    json_end_object(preview->out);
    return true;
}

static bool write_slots(Preview *preview, const Slots *slots)
{
    for (uint32_t i = 0; i < slots->count; i++) {
        Descriptor descriptor = data_descriptor(slots->items[i].value, 0);
        if (!write_property(preview, key_from_text(preview->inspector->vm, slots->items[i].name),
                            &descriptor))
            return false;
    }
    return true;
}

/* False if there were too many. */
static bool write_properties(Preview *preview)
{
    Vm *vm = preview->inspector->vm;
    Object *object = preview->object;
    bool is_table = preview->level == LEVEL_TABLE || preview->level == LEVEL_ROW;
    preview->room = is_table ? MAX_TABLE_SIDE : MAX_INDICES;
    if (object->cell.kind != KIND_STRING_WRAPPER &&
        !members_visit_indexed(vm, object, write_property, preview))
        return false;
    preview->room = is_table ? MAX_TABLE_SIDE : MAX_NAMES;
    Slots internal = members_internal(preview->inspector, object, true);
    Slots attributes = members_attributes(vm, object);
    return write_slots(preview, &internal) &&
           private_fields_visit(vm, object, write_property, preview) &&
           members_visit_named(vm, object, write_property, preview) &&
           members_visit_inherited_pure(vm, object, write_property, preview) &&
           write_slots(preview, &attributes);
}

/* False if there were too many. */
static bool write_entries(const Preview *preview)
{
    Preview part = *preview;
    part.level = LEVEL_ENTRY;
    EntryWalk walk = members_walk_entries(preview->object);
    Value key, value;
    json_begin_array(preview->out, "entries");
    for (int i = 0; i < MAX_ENTRIES && members_next_entry(&walk, &key, &value); i++) {
        json_begin_object(preview->out, NULL);
        if (key != VALUE_HOLE)
            write_preview(part, "key", key, describe(preview->inspector, key));
        write_preview(part, "value", value, describe(preview->inspector, value));
        json_end_object(preview->out);
    }
    json_end_array(preview->out);
    return !members_next_entry(&walk, &key, &value);
}

/* A proxy shows its target's members. */
static Object *shown_object(Value value)
{
    Object *object = value_is_object(value) && !is_function(value) ? AS(Object, value) : NULL;
    while (object && object->cell.kind == KIND_PROXY)
        object = ((Proxy *)object)->target;
    return object;
}

static void write_preview(Preview preview, const char *key, Value value, String *description)
{
    Inspector *inspector = preview.inspector;
    Buffer *out = preview.out;
    preview.object = shown_object(value);
    json_begin_object(out, key);
    description_write_type(inspector, out, value);
    if (preview.level == LEVEL_ENTRY)
        write_abbreviated(inspector->vm, out, "description", description, false);
    else
        json_excerpt(inspector->vm, out, "description", description, preview.text_limit);
    json_begin_array(out, "properties");
    bool is_whole = !preview.object || write_properties(&preview);
    json_end_array(out);
    if (preview.object && members_has_entries(preview.object))
        is_whole &= preview.level != LEVEL_ENTRY && write_entries(&preview);
    json_bool(out, "overflow", !is_whole);
    json_end_object(out);
}

void preview_write(Inspector *inspector, Buffer *out, Value value, String *description,
                   RemoteOptions options)
{
    Preview preview = { .inspector = inspector,
                        .out = out,
                        .level = options.is_table ? LEVEL_TABLE : LEVEL_TOP,
                        .columns = options.columns,
                        .text_limit = options.text_limit };
    write_preview(preview, "preview", value, description);
}
