/* contents.c: what objects hold outside their properties: entries, bytes, a promise's result. */
#include "vm/core/objects/array_buffer.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/weak.h"
#include "vm/core/runtime/promise.h"
#include "vm/display/printer.h"

enum { BYTES_SHOWN = 50 };

static void add_field(Printer *printer, Parts *parts, const char *label, Value value)
{
    Buffer *entry = parts_add(parts);
    buffer_append_text(entry, label);
    print_value(printer, value, entry);
}

static void add_count(Printer *printer, Parts *parts, const char *label, uint32_t count)
{
    add_field(printer, parts, label, value_from_int64(printer->vm, count));
}

static void collect_typed_array(Printer *printer, TypedArray *array, Parts *parts)
{
    uint32_t length = view_current_length(array);
    parts->item_count = MIN(length, (uint32_t)ITEMS_SHOWN);
    parts->items_are_numbers = true;
    for (uint32_t i = 0; i < parts->item_count; i++)
        add_field(printer, parts, "", typed_array_get(printer->vm, array, i));
    parts_add_remainder(parts, length - parts->item_count);
}

static void collect_buffer(Printer *printer, ArrayBuffer *buffer, Parts *parts)
{
    uint32_t length = buffer_current_length(buffer), shown = MIN(length, (uint32_t)BYTES_SHOWN);
    Buffer *entry = parts_add(parts);
    if (buffer_is_detached(buffer)) {
        print_colored(printer, COLOR_SPECIAL, entry, "(detached)");
    } else {
        print_colored(printer, COLOR_SPECIAL, entry, "[Uint8Contents]");
        buffer_append_text(entry, ": <");
        for (uint32_t i = 0; i < shown; i++)
            buffer_printf(entry, i ? " %02x" : "%02x", buffer->data[i]);
        if (shown < length)
            buffer_printf(entry, " ... %u more byte%s", length - shown,
                          length - shown > 1 ? "s" : "");
        buffer_append_byte(entry, '>');
    }
    add_count(printer, parts, "byteLength: ", length);
}

static void collect_data_view(Printer *printer, TypedArray *view, Parts *parts)
{
    add_count(printer, parts, "byteLength: ", view_current_length(view));
    add_count(printer, parts, "byteOffset: ", view->byte_offset);
    add_field(printer, parts, "buffer: ", VALUE(view->buffer));
}

static void collect_collection(Printer *printer, const Collection *collection, Parts *parts)
{
    Value key, value;
    for (Cursor at = { 0 };
         parts->entries.count < ITEMS_SHOWN && collection_next(collection, &at, &key, &value);) {
        add_field(printer, parts, "", key);
        if (collection_has_values(collection)) {
            buffer_append_text(&VEC_LAST(&parts->entries), " => ");
            print_value(printer, value, &VEC_LAST(&parts->entries));
        }
    }
    parts_add_remainder(parts, collection->size - MIN(collection->size, parts->entries.count));
}

static void collect_iterator(Printer *printer, const CollectionIterator *iterator, Parts *parts)
{
    Value pair[2];
    uint64_t unshown = 0;
    for (Cursor at = iterator->cursor;
         iterator->collection && collection_next(iterator->collection, &at, &pair[0], &pair[1]);) {
        if (parts->entries.count == ITEMS_SHOWN) {
            unshown++;
        } else if (iterator->view != VIEW_OF_ENTRIES) {
            add_field(printer, parts, "", pair[iterator->view == VIEW_OF_VALUES]);
        } else {
            add_field(printer, parts, "[ ", pair[0]);
            Buffer *entry = &VEC_LAST(&parts->entries);
            buffer_append_text(entry, ", ");
            print_value(printer, pair[1], entry);
            buffer_append_text(entry, " ]");
        }
    }
    parts_add_remainder(parts, unshown);
}

static void collect_promise(Printer *printer, const Promise *promise, Parts *parts)
{
    PromiseState state = promise_state(promise);
    if (state == PROMISE_PENDING)
        print_colored(printer, COLOR_SPECIAL, parts_add(parts), "<pending>");
    else
        add_field(printer, parts, state == PROMISE_REJECTED ? "<rejected> " : "", promise->result);
}

void collect_contents(Printer *printer, Object *object, Parts *parts)
{
    CellKind kind = object->cell.kind;
    if (kind_is_typed_array(kind))
        collect_typed_array(printer, (TypedArray *)object, parts);
    else if (value_is_any_buffer(VALUE(object)))
        collect_buffer(printer, (ArrayBuffer *)object, parts);
    else if (kind == KIND_DATA_VIEW)
        collect_data_view(printer, (TypedArray *)object, parts);
    else if (kind == KIND_MAP || kind == KIND_SET)
        collect_collection(printer, (Collection *)object, parts);
    else if (kind == KIND_MAP_ITERATOR || kind == KIND_SET_ITERATOR)
        collect_iterator(printer, (CollectionIterator *)object, parts);
    else if (kind == KIND_WEAK_MAP || kind == KIND_WEAK_SET)
        print_colored(printer, COLOR_SPECIAL, parts_add(parts), "<items unknown>");
    else if (kind == KIND_WEAK_REF)
        add_field(printer, parts, "", ((WeakRef *)object)->target);
    else if (kind == KIND_PROMISE)
        collect_promise(printer, (Promise *)object, parts);
}
