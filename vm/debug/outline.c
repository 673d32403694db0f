#include "vm/debug/outline.h"

#include "vm/compiler/compile.h"
#include "vm/debug/guard.h"
#include "vm/debug/sites.h"
#include "vm/unicode/unicode.h"

enum { LONG_FUNCTION = 256 << 10 }; /* characters */

/* A location at `start`, or an inner function from `start` to `end`. */
typedef struct Entry {
    uint32_t start, end;
    uint32_t reach; /* the greatest end so far: a class's initializer overlaps its methods */
    uint32_t index; /* among the locations or the constants */
} Entry;

typedef struct Entries {
    Entry *begin, *end;
} Entries;

typedef struct Outline {
    Entries locations, functions;
    Entry storage[];
} Outline;

static bool shares_statement_position(const Bytecode *bytecode, uint32_t index)
{
    const BreakLocation *call = &bytecode->locations[index];
    if ((call->kind != BREAK_CALL && call->kind != BREAK_CONSTRUCT) ||
        call->position != call->statement_position)
        return false;
    while (index-- && bytecode->locations[index].statement_position == call->position) {
        if (bytecode->locations[index].position == call->position)
            return true;
    }
    return false;
}

static uint32_t position_of(const FunctionInfo *info, uint32_t index)
{
    uint32_t position = info->bytecode->locations[index].position;
    if (!shares_statement_position(info->bytecode, index))
        return position;
    const String *source = info->script->source;
    for (uint32_t at = position + 1; at < source->length; at++) {
        uint16_t unit = string_unit(source, at);
        if (unit == '(')
            return at;
        if (unit == ';' || unit == '\n' || unit == '`')
            break;
    }
    return position + 1;
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->index > b->index) - (a->index < b->index);
}

static Entries index_entries(Entry *begin, Entry *end)
{
    Entry *unsorted = begin + 1;
    while (unsorted < end && compare_entries(unsorted - 1, unsorted) < 0)
        unsorted++;
    if (unsorted < end)
        qsort(begin, end - begin, sizeof *begin, compare_entries);
    uint32_t reach = 0;
    for (Entry *entry = begin; entry < end; entry++)
        entry->reach = reach = MAX(reach, entry->end);
    return (Entries){ begin, end };
}

static FunctionInfo *inner_function(const FunctionInfo *info, uint32_t constant)
{
    Value value = info->constants->values[constant];
    return value_is_kind(value, KIND_FUNCTION_INFO) ? AS(FunctionInfo, value) : NULL;
}

static Outline *outline_new(const FunctionInfo *info)
{
    uint32_t location_count = info->bytecode->location_count;
    uint32_t constant_count = info->constants->cell.size;
    Outline *outline =
        mem_alloc(sizeof *outline + ((size_t)location_count + constant_count) * sizeof(Entry));
    Entry *next = outline->storage;
    for (uint32_t i = 0; i < location_count; i++) {
        uint32_t position = position_of(info, i);
        *next++ = (Entry){ position, position, 0, i };
    }
    outline->locations = index_entries(outline->storage, next);
    for (uint32_t i = 0; i < constant_count; i++) {
        const FunctionInfo *inner = inner_function(info, i);
        if (inner)
            *next++ = (Entry){ inner->cell.flags & FUNCTION_CLASS ? inner->position : inner->start,
                               inner->body_end, 0, i };
    }
    outline->functions = index_entries(outline->locations.end, next);
    return outline;
}

/* Compiling fails only for want of stack or memory. Such a function has no locations. */
static bool compile_quietly(Vm *vm, FunctionInfo *info)
{
    DebugGuard guard = { .mutes_breaks = true };
    Value ignored;
    debug_guard_enter(vm, &guard);
    bool is_compiled = vm_check_recursion(vm) && compile_function(vm, info);
    debug_guard_leave(vm, &guard, VALUE_UNDEFINED);
    if (!is_compiled)
        vm_catch(vm, &ignored);
    return is_compiled;
}

/* `info` is NULL for the top level of a script that did not compile. */
static const Outline *outline_of(Debugger *debugger, FunctionInfo *info)
{
    static const Outline empty;
    if (!info || !compile_quietly(debugger->vm, info))
        return &empty;
    FunctionSites *sites = debug_sites_of(debugger, info);
    return sites->outline ? sites->outline : (sites->outline = outline_new(info));
}

void debug_index_if_long(Debugger *debugger, FunctionInfo *info)
{
    if (!info || !info->bytecode || info->body_end - info->start < LONG_FUNCTION)
        return;
    Entries functions = outline_of(debugger, info)->functions;
    for (const Entry *inner = functions.begin; inner != functions.end; inner++) {
        if (inner->end - inner->start >= LONG_FUNCTION)
            debug_index_if_long(debugger, inner_function(info, inner->index));
    }
}

/* Leaves out the first entries, as far as they all end before `position`. */
static Entries reaching(Entries entries, uint32_t position)
{
    for (Entry *high = entries.end; entries.begin < high;) {
        Entry *middle = entries.begin + (high - entries.begin) / 2;
        if (middle->reach < position)
            entries.begin = middle + 1;
        else
            high = middle;
    }
    return entries;
}

/* `entry` is each that may overlap the range from `from` up to `limit`, which may shrink. */
#define FOR_EACH_IN_RANGE(entry, entries, from, limit)              \
    for (const Entry *entry = reaching(entries, from).begin;        \
         entry != (entries).end && entry->start < (limit); entry++) \
        if (entry->end >= (from))

static void find_nearest(Debugger *debugger, FunctionInfo *info, uint32_t position,
                         SourceSite *best)
{
    const Outline *outline = outline_of(debugger, info);
    FOR_EACH_IN_RANGE(own, outline->locations, position, best->position)
    *best = (SourceSite){ info, own->start, own->index };
    FOR_EACH_IN_RANGE(inner, outline->functions, position, best->position)
    find_nearest(debugger, inner_function(info, inner->index), position, best);
}

/* A call may be written before its statement's location, as in `while (f(g()) > 0)`. */
static SourceSite enclosing_statement(SourceSite site)
{
    const BreakLocation *locations = site.info->bytecode->locations;
    uint32_t statement = locations[site.location].statement_position;
    if (statement <= site.position)
        return site;
    for (uint32_t i = site.location; i-- && locations[i].statement_position == statement;) {
        if (locations[i].position == statement)
            return (SourceSite){ site.info, statement, i };
    }
    return site;
}

static FunctionInfo *innermost_function(Debugger *debugger, FunctionInfo *info, uint32_t position)
{
    const Outline *outline = outline_of(debugger, info);
    const Entry *narrowest = NULL;
    FOR_EACH_IN_RANGE(inner, outline->functions, position + 1, position + 1)
    {
        if (!narrowest || inner->end - inner->start < narrowest->end - narrowest->start)
            narrowest = inner;
    }
    return narrowest
               ? innermost_function(debugger, inner_function(info, narrowest->index), position)
               : info;
}

/* The function whose text has the position. A class's initializer has no text of its own. */
static FunctionInfo *function_around(Debugger *debugger, Script *script, uint32_t position)
{
    FunctionInfo *info = innermost_function(debugger, script->top_level, position);
    while (info && info->form == FORM_INITIALIZER)
        info = innermost_function(debugger, script->top_level, info->start - 1);
    return info;
}

static bool precedes_closing_brace(const String *source, uint32_t position)
{
    while (position < source->length && unicode_is_white_space(string_unit(source, position)))
        position++;
    return position < source->length && string_unit(source, position) == '}';
}

/* If the function has none from there on, as when it ends in a `return`, its last one. */
static SourceSite nearest_own_site(Debugger *debugger, FunctionInfo *info, uint32_t position)
{
    Entries all = outline_of(debugger, info)->locations;
    if (all.begin == all.end)
        return (SourceSite){ 0 };
    const Entry *entry = MIN(reaching(all, position).begin, all.end - 1);
    return (SourceSite){ info, entry->start, entry->index };
}

SourceSite debug_nearest_site(Debugger *debugger, Script *script, uint32_t position)
{
    SourceSite best = { .position = UINT32_MAX };
    find_nearest(debugger, script->top_level, position, &best);
    if (best.position == position)
        return best;
    FunctionInfo *around = function_around(debugger, script, position);
    if (around && best.info != around &&
        (best.position >= around->body_end || precedes_closing_brace(script->source, position)))
        best = nearest_own_site(debugger, around, position);
    return best.info ? enclosing_statement(best) : best;
}

SourceSite debug_entry_site(Debugger *debugger, FunctionInfo *info)
{
    if (!info || !compile_quietly(debugger->vm, info) || !info->bytecode->location_count)
        return (SourceSite){ 0 };
    return (SourceSite){ info, info->bytecode->locations[0].position, 0 };
}

static void list_own(Debugger *debugger, FunctionInfo *info, uint32_t start, uint32_t end,
                     SourceSites *out)
{
    const Outline *outline = outline_of(debugger, info);
    FOR_EACH_IN_RANGE(own, outline->locations, start, end)
    VEC_PUSH(out, (SourceSite){ info, own->start, own->index });
}

void debug_list_copies(Debugger *debugger, SourceSite site, SourceSites *out)
{
    list_own(debugger, site.info, site.position, site.position + 1, out);
}

static void list_all(Debugger *debugger, FunctionInfo *info, uint32_t start, uint32_t end,
                     SourceSites *out)
{
    const Outline *outline = outline_of(debugger, info);
    list_own(debugger, info, start, end, out);
    FOR_EACH_IN_RANGE(inner, outline->functions, start, end)
    list_all(debugger, inner_function(info, inner->index), start, end, out);
}

static int compare_sites(const void *left, const void *right)
{
    const SourceSite *a = left, *b = right;
    return (a->position > b->position) - (a->position < b->position);
}

SourceSites debug_list_sites(Debugger *debugger, Script *script, uint32_t start, uint32_t end,
                             bool one_function)
{
    SourceSites sites = { 0 };
    if (one_function)
        list_own(debugger, innermost_function(debugger, script->top_level, start), start, end,
                 &sites);
    else
        list_all(debugger, script->top_level, start, end, &sites);
    if (!sites.count)
        return sites;
    qsort(sites.items, sites.count, sizeof *sites.items, compare_sites);
    uint32_t distinct = 1;
    VEC_FOR_EACH (site, &sites) {
        if (site->position != sites.items[distinct - 1].position)
            sites.items[distinct++] = *site;
    }
    sites.count = distinct;
    return sites;
}

SourcePlace debug_site_place(SourceSite site)
{
    return (SourcePlace){ site.info->script, site.position };
}

BreakKind debug_site_kind(SourceSite site)
{
    return site.info->bytecode->locations[site.location].kind;
}
