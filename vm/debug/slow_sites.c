#include "vm/debug/slow_sites.h"

#include "vm/core/runtime/feedback.h"
#include "vm/debug/debugger.h"
#include "vm/tiering/machine.h"

typedef VEC(FunctionInfo *) Functions;

/* A site's targets are described only if it is among those that are reported. */
typedef struct Finding {
    SlowSite site;
    const FeedbackSlot *slot;
} Finding;

typedef VEC(Finding) Findings;

static void add_function(FunctionInfo *info, void *data)
{
    if (function_is_debuggable(info))
        VEC_PUSH((Functions *)data, info);
}

static SlowSite site_in(const FunctionInfo *info)
{
    return (SlowSite){ .function_name = inspect_function(info).name,
                       .is_optimized = info->feedback->is_in_optimized_code,
                       .is_given_up = info->feedback->cannot_optimize };
}

/* One in a builtin that was inlined is put at the start of the function itself. */
static SourcePlace place_of(const Deoptimization *record, const FunctionInfo *info,
                            const Functions *functions)
{
    if (record->script_id == info->script->id)
        return (SourcePlace){ info->script, record->position };
    VEC_FOR_EACH (other, functions) {
        if ((*other)->script->id == record->script_id)
            return (SourcePlace){ (*other)->script, record->position };
    }
    return inspect_function(info).place;
}

static bool is_repeat(const Deoptimization *a, const Deoptimization *b)
{
    return a->reason == b->reason && a->script_id == b->script_id && a->position == b->position;
}

static void find_deoptimizations(const FunctionInfo *info, const Functions *functions,
                                 Findings *findings)
{
    const Deoptimization *records;
    uint32_t count = deoptimization_log(info, &records);
    for (uint32_t i = 0; i < count; i++) {
        SlowSite site = site_in(info);
        bool is_first = true;
        for (uint32_t other = 0; other < count; other++) {
            site.count += is_repeat(&records[i], &records[other]);
            is_first &= other >= i || !is_repeat(&records[i], &records[other]);
        }
        if (!is_first || records[i].is_blameless)
            continue;
        site.is_deoptimization = true;
        site.cause = records[i].reason;
        site.place = place_of(&records[i], info, functions);
        VEC_PUSH(findings, (Finding){ site, NULL });
    }
}

/* The key follows the object, and that any destination. */
static String *property_of(const FunctionInfo *info, const Instruction *pc)
{
    Instruction key = pc[instruction_operand_type(pc, 1) == 'd' ? 3 : 2];
    Value name = key < 0 ? info->constants->values[~key] : VALUE_UNDEFINED;
    return value_is_string(name) ? AS(String, name) : NULL;
}

static void find_megamorphic_sites(const FunctionInfo *info, Findings *findings)
{
    const Instruction *start = info->bytecode->instructions, *end = start + info->bytecode->length;
    for (const Instruction *pc = start; pc < end; pc += instruction_length(pc)) {
        if (!opcode_table[instruction_opcode(pc)].feedback)
            continue;
        const FeedbackSlot *slot = &info->feedback->slots[instruction_slot(pc)];
        if (feedback_state(slot) != CACHE_MEGAMORPHIC)
            continue;
        SlowSite site = site_in(info);
        site.place =
            (SourcePlace){ info->script, function_position_at(info, (uint32_t)(pc - start)) };
        site.cause = feedback_kind_name(feedback_kind(slot));
        site.count = info->feedback->call_count;
        site.property = feedback_access(slot) == ACCESS_BY_NAME ? property_of(info, pc) : NULL;
        VEC_PUSH(findings, (Finding){ site, slot });
    }
}

static int compare_findings(const void *a, const void *b)
{
    const SlowSite *left = &((const Finding *)a)->site, *right = &((const Finding *)b)->site;
    bool ranks_by_heat = !left->is_deoptimization;
    return right->is_given_up - left->is_given_up
               ?: ranks_by_heat * (right->is_optimized - left->is_optimized)
               ?: (left->count < right->count) - (left->count > right->count)
               ?: (int)(left->place.script->id - right->place.script->id)
               ?: (int)(left->place.position - right->place.position);
}

static void report(Vm *vm, Findings *findings, SlowSiteVisitor *visit, void *data)
{
    if (findings->count)
        qsort(findings->items, findings->count, sizeof(Finding), compare_findings);
    for (uint32_t i = 0; i < MIN(findings->count, (uint32_t)SLOW_SITES_MAX); i++) {
        SlowSite *site = &findings->items[i].site;
        const FeedbackSlot *slot = findings->items[i].slot;
        if (slot && !feedback_describe_targets(vm, slot, &site->targets) && site->property)
            feedback_describe_shared_shapes(vm, slot, VALUE(site->property), &site->targets);
        visit(data, site);
        buffer_free(&site->targets);
    }
    VEC_FREE(findings);
}

void debug_visit_slow_sites(Vm *vm, SlowSiteVisitor *visit, void *data)
{
    Functions functions = { 0 };
    Findings deoptimizations = { 0 }, megamorphic = { 0 };
    heap_defer_collection(vm);
    machine_visit_compiled_functions(vm, add_function, &functions);
    VEC_FOR_EACH (info, &functions) {
        find_deoptimizations(*info, &functions, &deoptimizations);
        find_megamorphic_sites(*info, &megamorphic);
    }
    report(vm, &deoptimizations, visit, data);
    report(vm, &megamorphic, visit, data);
    heap_allow_collection(vm);
    VEC_FREE(&functions);
}

void debug_describe_slow_site(Vm *vm, const SlowSite *site, Buffer *out)
{
    if (site->function_name->length)
        string_append_utf8(vm, site->function_name, out);
    else
        buffer_append_text(out, "(anonymous)");
    buffer_append_text(out, site->is_given_up ? " (no longer optimized) at " : " at ");
    OriginalPlace original;
    LineColumn where = inspect_locate(vm, site->place);
    if (script_find_original(vm, site->place.script, site->place.position, false, &original)) {
        buffer_append_text(out, original.url);
        where = original.where;
    } else {
        string_append_utf8(vm, inspect_script_url(site->place.script), out);
    }
    buffer_printf(out, ":%u:%u: %s", where.line + 1, where.column + 1, site->cause);
    if (site->property) {
        buffer_append_text(out, " of .");
        string_append_utf8(vm, site->property, out);
    }
}

static void keep_function(FunctionInfo *info, void *tracer)
{
    tracer_visit(tracer, VALUE(info));
}

static void trace(Tracer *tracer, void *data)
{
    machine_visit_compiled_functions(tracer_vm(tracer), keep_function, tracer);
}

/* A root set is known by its data, which here is only an address that no other has. */
void debug_keep_slow_sites(Vm *vm, bool keeps)
{
    if (keeps)
        heap_add_roots(vm, (RootSet){ .trace = trace, .data = &vm->jit });
    else
        heap_remove_roots(vm, &vm->jit);
}
