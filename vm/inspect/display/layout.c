/* layout.c: arranges an object's parts. The thresholds give the layout that Node's users know. */
#include <inttypes.h>

#include "vm/inspect/display/printer.h"

enum { COLUMNS_MAX = 12, GRID_ENTRIES_MIN = 7, SEPARATOR_WIDTH = 2, LINE_MARGIN = 10 };

Buffer *parts_add(Parts *parts)
{
    VEC_PUSH(&parts->entries, (Buffer){ 0 });
    return &VEC_LAST(&parts->entries);
}

void parts_add_remainder(Parts *parts, uint64_t count)
{
    if (count)
        buffer_printf(parts_add(parts), "... %" PRIu64 " more item%s", count, count > 1 ? "s" : "");
}

static size_t width_of(Buffer *text)
{
    return text_columns(buffer_text(text), text->size);
}

static bool has_line_break(Buffer *text)
{
    return memchr(buffer_text(text), '\n', text->size);
}

static bool fits_one_line(const Printer *printer, Parts *parts)
{
    size_t width = 2 * (size_t)printer->level + width_of(&parts->head) + 1 + LINE_MARGIN;
    width += parts->head.size && !parts->head_suffices;
    VEC_FOR_EACH (entry, &parts->entries) {
        width += width_of(entry) + SEPARATOR_WIDTH;
        if (width > (size_t)printer->style.width || has_line_break(entry))
            return false;
    }
    return !has_line_break(&parts->head);
}

/* For many short items of similar width: enough columns for a block that looks square. Else 1. */
static uint32_t count_columns(const Printer *printer, Parts *parts)
{
    uint32_t count = parts->item_count;
    if (count < GRID_ENTRIES_MIN)
        return 1;
    double total = 0, widest = 0, room = printer->style.width - 2 * printer->level;
    for (uint32_t i = 0; i < count; i++) {
        if (has_line_break(&parts->entries.items[i]))
            return 1;
        double width = (double)width_of(&parts->entries.items[i]) + SEPARATOR_WIDTH;
        total += width;
        widest = fmax(widest, width);
    }
    if (3 * widest >= room || (total <= 5 * widest && widest > 6 + SEPARATOR_WIDTH))
        return 1;
    double typical = fmax(widest - 3 - sqrt(widest - total / parts->entries.count), 1);
    double square = round(sqrt(2.5 * count / typical));
    return (uint32_t)fmax(1, fmin(fmin(square, floor(room / widest)), COLUMNS_MAX));
}

static void start_line(const Printer *printer, int extra_levels, Buffer *out)
{
    buffer_printf(out, "\n%*s", 2 * (printer->level + extra_levels), "");
}

static void lay_out_rows(const Printer *printer, Parts *parts, uint32_t columns, Buffer *out)
{
    size_t widths[COLUMNS_MAX] = { 0 };
    uint32_t in_grid = columns > 1 ? parts->item_count : 0;
    for (uint32_t i = 0; i < in_grid; i++) {
        size_t width = width_of(&parts->entries.items[i]);
        widths[i % columns] = MAX(widths[i % columns], width);
    }
    int gap = 0; /* owed by the entry before, if that is aligned to the left */
    for (uint32_t i = 0; i < parts->entries.count; i++) {
        Buffer *entry = &parts->entries.items[i];
        buffer_append_text(out, i ? "," : "");
        if (i >= in_grid || i % columns == 0)
            start_line(printer, 1, out);
        else
            buffer_printf(out, "%*s", gap + 1, "");
        gap = i < in_grid ? (int)(widths[i % columns] - width_of(entry)) : 0;
        if (parts->items_are_numbers) {
            buffer_printf(out, "%*s", gap, "");
            gap = 0;
        }
        buffer_append(out, entry->bytes, entry->size);
    }
    start_line(printer, 0, out);
}

static void lay_out_line(Parts *parts, Buffer *out)
{
    VEC_FOR_EACH (entry, &parts->entries) {
        buffer_append_text(out, entry == parts->entries.items ? " " : ", ");
        buffer_append(out, entry->bytes, entry->size);
    }
    buffer_append_text(out, parts->entries.count ? " " : "");
}

void parts_lay_out(const Printer *printer, Parts *parts, bool is_shallow, Buffer *out)
{
    buffer_append(out, parts->head.bytes, parts->head.size);
    if (parts->entries.count || !parts->head_suffices) {
        buffer_printf(out, "%s%c", parts->head.size ? " " : "", parts->brackets[0]);
        uint32_t columns = count_columns(printer, parts);
        if (!parts->entries.count || (columns == 1 && is_shallow && fits_one_line(printer, parts)))
            lay_out_line(parts, out);
        else
            lay_out_rows(printer, parts, columns, out);
        buffer_append_byte(out, parts->brackets[1]);
    }
    VEC_FOR_EACH (entry, &parts->entries)
        buffer_free(entry);
    VEC_FREE(&parts->entries);
    buffer_free(&parts->head);
}
