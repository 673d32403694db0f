/* printer.h: what the files of vm/inspect/display share. An object is printed in two steps: its
 * parts are collected as finished texts, then laid out on one line, in columns, or one to a line.
 */
#pragma once
#include "vm/base/columns.h"
#include "vm/core/runtime/errors.h"
#include "vm/inspect/display/display.h"
#include "vm/inspect/members.h"

typedef struct Ancestor {
    const Object *object;
    const struct Ancestor *parent;
} Ancestor;

typedef struct Printer {
    Vm *vm;
    VitroStyle style;
    const Ancestor *ancestors; /* the objects that are open, innermost first */
    ValueList cycles;          /* those that were met inside themselves; an index is a label */
    int level;                 /* how many are open */
    int deepest_level;         /* of the object that was opened last */
    size_t spent;              /* bytes so far: past a budget, no more objects are opened */
    Key custom_key;            /* of the method by which objects print themselves, or the hole */
    Value thrown;              /* by such a method, or the hole; none is called after that */
} Printer;

/* One object: "head { entries }". */
typedef struct Parts {
    Buffer head;
    VEC(Buffer) entries;
    const char *brackets;
    uint32_t item_count; /* leading entries that are a list's items, and may go in columns */
    bool items_are_numbers;
    bool head_suffices; /* with no entries, the brackets are left out */
} Parts;

/* ANSI codes. */
typedef enum Color {
    COLOR_NULL = 1,
    COLOR_REGEXP = 31,
    COLOR_STRING = 32,
    COLOR_NUMBER = 33,
    COLOR_DATE = 35,
    COLOR_SPECIAL = 36,
    COLOR_ABSENT = 90,
} Color;

enum { ITEMS_SHOWN = 100 };

void print_value(Printer *printer, Value value, Buffer *out);
/* False if `object` has no method to print itself by. `receiver` is it, or a proxy for it. */
bool print_custom(Printer *printer, Object *object, Value receiver, Buffer *out);
/* The hole if the program has never asked for that symbol, so that no object has the method. */
Key custom_method_key(Vm *vm);
void print_primitive(Printer *printer, Value value, Buffer *out);
void print_key(Printer *printer, Key key, bool is_enumerable, Buffer *out);
void print_colored(const Printer *printer, Color color, Buffer *out, const char *format, ...)
    PRINTF_LIKE(4);
void color_begin(const Printer *printer, Color color, Buffer *out);
void color_end(const Printer *printer, Color color, Buffer *out);

/* Appends UTF-8 with control characters spelled out, but for those in `kept`. */
void append_harmless(Buffer *out, const char *text, size_t size, const char *kept);

/* Appends text whose further lines are indented to the level of what is being printed. */
void append_indented(const Printer *printer, const Buffer *text, Buffer *out);

/* Fills in the head, and the entries that are not properties. */
void collect_head(Printer *printer, Object *object, Parts *parts);
void collect_contents(Printer *printer, Object *object, Parts *parts);

/* Valid until the next call. */
Buffer *parts_add(Parts *parts);
void parts_add_remainder(Parts *parts, uint64_t count);

/* Frees the parts. `is_shallow` allows a single line. */
void parts_lay_out(const Printer *printer, Parts *parts, bool is_shallow, Buffer *out);
