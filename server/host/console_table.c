/* console_table.c: draws console.table. Cells are collected as text, column by column. */
#include <limits.h>

#include "server/host/state.h"
#include "vm/base/columns.h"

typedef struct Column {
    VEC(char *) cells; /* the heading first; NULL, or past the end, for an empty one */
    int width;
} Column;

typedef struct Table {
    VitroVm *vm;
    VitroStyle style;
    VEC(Column) columns;
    Column values;         /* for rows that are not objects; drawn last */
    VitroValue by_heading; /* an object: the index of each column, under "=heading" */
    bool is_closed;        /* the caller chose the columns */
    uint32_t row_count;    /* the headings included */
} Table;

static int text_width(const char *text)
{
    return (int)text_columns(text, strlen(text));
}

static void put_text(Column *column, uint32_t row, const char *text)
{
    while (column->cells.count <= row)
        VEC_PUSH(&column->cells, NULL);
    free(column->cells.items[row]);
    column->cells.items[row] = text ? mem_copy_text(text) : NULL;
}

static void put_value(Table *table, Column *column, VitroValue value)
{
    put_text(column, table->row_count, vitro_describe(table->vm, value, &table->style));
}

static Column *add_column(Table *table, const char *heading)
{
    VEC_PUSH(&table->columns, (Column){ 0 });
    put_text(&VEC_LAST(&table->columns), 0, heading);
    return &VEC_LAST(&table->columns);
}

/* NULL for a column that the caller left out. */
static Column *column_for(Table *table, VitroValue key)
{
    VitroVm *vm = table->vm;
    Buffer note = { 0 };
    buffer_append_byte(&note, '=');
    append_as_text(vm, &note, key);
    int64_t index = vitro_to_int64(vm, vitro_get(vm, table->by_heading, buffer_text(&note)));
    if (!index && !table->is_closed) {
        index = table->columns.count;
        vitro_set(vm, table->by_heading, note.bytes, vitro_number(vm, (double)index));
        add_column(table, note.bytes + 1);
    }
    buffer_free(&note);
    return index > 0 && index < table->columns.count ? &table->columns.items[index] : NULL;
}

static void put_properties(Table *table, VitroValue row)
{
    VitroVm *vm = table->vm;
    VitroValue keys = vitro_keys(vm, row);
    for (size_t i = 0, count = vitro_length(vm, keys); i < count; i++) {
        VitroValue key = vitro_get_index(vm, keys, i);
        Column *column = column_for(table, key);
        if (column)
            put_value(table, column, vitro_get_key(vm, row, key));
    }
}

static void collect_object(Table *table, VitroValue rows, VitroValue headings)
{
    VitroVm *vm = table->vm;
    add_column(table, "(index)");
    if (vitro_type(headings) == VITRO_IS_ARRAY) {
        for (size_t i = 0, count = vitro_length(vm, headings); i < count; i++)
            column_for(table, vitro_get_index(vm, headings, i));
        table->is_closed = true;
    }
    VitroValue keys = vitro_keys(vm, rows);
    for (size_t i = 0, count = vitro_length(vm, keys); i < count; i++, table->row_count++) {
        VitroValue key = vitro_get_index(vm, keys, i), row = vitro_get_key(vm, rows, key);
        put_text(&table->columns.items[0], table->row_count, vitro_to_text(vm, key, NULL));
        if (vitro_is_object(row) && vitro_type(row) != VITRO_IS_FUNCTION)
            put_properties(table, row);
        else
            put_value(table, &table->values, row);
    }
}

static void collect_entries(Table *table, VitroValue collection, bool has_keys)
{
    VitroVm *vm = table->vm;
    add_column(table, "(iteration index)");
    if (has_keys)
        add_column(table, "Key");
    VitroValue entries = vitro_spread(vm, collection);
    for (size_t i = 0, count = vitro_length(vm, entries); i < count; i++, table->row_count++) {
        VitroValue entry = vitro_get_index(vm, entries, i);
        put_value(table, &table->columns.items[0], vitro_number(vm, (double)i));
        if (has_keys)
            put_value(table, &table->columns.items[1], vitro_get_index(vm, entry, 0));
        put_value(table, &table->values, has_keys ? vitro_get_index(vm, entry, 1) : entry);
    }
}

static const char *cell_text(const Column *column, uint32_t row)
{
    return row < column->cells.count && column->cells.items[row] ? column->cells.items[row] : "";
}

static void draw_rule(const Table *table, Buffer *out, const char *left, const char *middle,
                      const char *right)
{
    VEC_FOR_EACH (column, &table->columns) {
        buffer_append_text(out, column == table->columns.items ? left : middle);
        for (int i = 0; i < column->width + 2; i++)
            buffer_append_text(out, "─");
    }
    buffer_append_text(out, right);
}

static void draw(Table *table, Buffer *out)
{
    VEC_FOR_EACH (column, &table->columns) {
        for (uint32_t row = 0; row < column->cells.count; row++) {
            int width = text_width(cell_text(column, row));
            column->width = MAX(column->width, width);
        }
    }
    draw_rule(table, out, "┌", "┬", "┐\n");
    for (uint32_t row = 0; row < table->row_count; row++) {
        VEC_FOR_EACH (column, &table->columns) {
            const char *text = cell_text(column, row);
            buffer_printf(out, "│ %s%*s ", text, column->width - text_width(text), "");
        }
        buffer_append_text(out, "│\n");
        if (row == 0)
            draw_rule(table, out, "├", "┼", "┤\n");
    }
    draw_rule(table, out, "└", "┴", "┘");
}

void console_table(VitroVm *vm, Buffer *out, const VitroStyle *style, VitroValue rows,
                   VitroValue columns)
{
    Table table = { .vm = vm,
                    .style = { .width = INT_MAX, .colors = style->colors },
                    .by_heading = vitro_object(vm),
                    .row_count = 1 };
    VitroType type = vitro_type(rows);
    if (type == VITRO_IS_MAP || type == VITRO_IS_SET)
        collect_entries(&table, rows, type == VITRO_IS_MAP);
    else
        collect_object(&table, rows, columns);
    if (table.values.cells.count) {
        put_text(&table.values, 0, "Values");
        VEC_PUSH(&table.columns, table.values);
    }

    draw(&table, out);

    VEC_FOR_EACH (column, &table.columns) {
        VEC_FOR_EACH (cell, &column->cells)
            free(*cell);
        VEC_FREE(&column->cells);
    }
    VEC_FREE(&table.columns);
}
