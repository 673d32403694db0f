#include "clients/cli/core/sources/names.h"

#include "clients/cli/core/sources/imports.h"
#include "clients/cli/core/sources/pairs.h"

static const Meaning nothing = { .kind = MEANS_NOTHING };

/* A name being looked for. */
typedef struct Sought {
    Slice name;
    const Binding *binding; /* NULL if the original does not declare it */
    Slice exported_name;    /* of an import */
} Sought;

static bool is_import(const Sought *sought)
{
    return sought->binding && sought->binding->kind == BINDING_IMPORT;
}

static const Binding *look_up(const Side *side, Slice name)
{
    return outline_lookup(side->outline, side->scope, name);
}

static bool encloses(const Outline *outline, int outer, const OutlineScope *scope)
{
    while (scope && scope != outline_scope(outline, outer))
        scope = outline_scope(outline, scope->parent);
    return scope != NULL;
}

/* What a generated variable comes to from here. */
static Meaning reach(const Viewpoint *view, Slice root, const Binding *binding, Slice member)
{
    const Side *side = &view->generated;
    if (look_up(side, root) == binding)
        return (Meaning){ MEANS_CODE, root, member, binding };
    if (binding && *root.start != '#' && encloses(side->outline, binding->scope, side->scope))
        return (Meaning){ MEANS_HIDDEN, root, member, binding };
    return nothing;
}

/* A mapping may just start a statement, and a minifier may have put any code there. So a pair
 * counts only with a second sign that both sides are one variable. */
static bool is_proof(const Sought *sought, Slice occurrence, const Pair *pair)
{
    bool is_named =
        pair->mapped_name.length && (slice_equals(pair->mapped_name, sought->name) ||
                                     slice_equals(pair->mapped_name, sought->exported_name));
    if (pair->member.length) {
        Slice property = { pair->member.start + 1, pair->member.length - 1 };
        return is_import(sought) ? pair->binding != NULL : slice_equals(property, sought->name);
    }
    if (*sought->name.start == '#' || is_named)
        return true;
    if (!pair->mapped_name.length && slice_equals(pair->root, sought->name))
        return true;
    if (!pair->binding || !sought->binding)
        return false;
    bool both_declare = occurrence.start == sought->binding->name.start &&
                        pair->root.start == pair->binding->name.start;
    return both_declare || (is_import(sought) && pair->shares_chain);
}

static Meaning from_occurrence(const Viewpoint *view, const Sought *sought, Slice occurrence)
{
    const MappingList *list = source_map_mappings_of(&view->script->map, view->source);
    Position position = source_file_position(view->original.file, occurrence.start);
    Meaning meaning = nothing;
    for (uint32_t i = mapping_list_seek(list, position);
         !meaning.kind && i < list->count && !position_compare(list->items[i]->original, position);
         i++) {
        Pair pair;
        if (pair_read(view, occurrence, list->items[i], &pair) &&
            is_proof(sought, occurrence, &pair))
            meaning = reach(view, pair.root, pair.binding, pair.member);
    }
    return meaning;
}

/* Inlining makes copies of a variable, so this goes on until it finds one in reach. */
static Meaning from_occurrences(const Viewpoint *view, const Sought *sought)
{
    const Outline *outline = view->original.outline;
    Meaning meaning =
        sought->binding ? from_occurrence(view, sought, sought->binding->name) : nothing;
    for (uint32_t i = 0; !meaning.kind && i < outline->references.count; i++) {
        const Reference *use = &outline->references.items[i];
        if (slice_equals(use->name, sought->name) &&
            outline_lookup(outline, outline_scope(outline, use->scope), use->name) ==
                sought->binding)
            meaning = from_occurrence(view, sought, use->name);
    }
    return meaning;
}

static const Mapping *declaration_mapping(const Viewpoint *view, const Binding *generated,
                                          bool *is_exact)
{
    Position position = source_file_position(view->generated.file, generated->name.start);
    const Mapping *mapping = source_map_find_original(&view->script->map, position);
    *is_exact = mapping && !position_compare(mapping->generated, position);
    return mapping;
}

Slice name_of_generated(const Viewpoint *view, const Binding *generated)
{
    bool is_exact;
    const Mapping *mapping = declaration_mapping(view, generated, &is_exact);
    if (!mapping || mapping->source != view->source)
        return (Slice){ 0 };
    return is_exact && mapping->name >= 0 ? slice_of(view->script->map.names.items[mapping->name])
                                          : generated->name;
}

/* For maps that only mark lines or statements: a variable that kept its name and its line. */
static Meaning from_same_line(const Viewpoint *view, const Binding *binding)
{
    const Side *side = &view->generated;
    int line = source_file_position(view->original.file, binding->name.start).line;
    for (const Binding *generated = look_up(side, binding->name); generated;) {
        bool is_exact;
        const Mapping *mapping = declaration_mapping(view, generated, &is_exact);
        bool is_another = is_exact && (mapping->name >= 0 || mapping->original.column);
        if (mapping && !is_another && mapping->source == view->source &&
            mapping->original.line == line)
            return reach(view, generated->name, generated, (Slice){ 0 });
        const OutlineScope *home = outline_scope(side->outline, generated->scope);
        generated = outline_lookup(side->outline, outline_scope(side->outline, home->parent),
                                   binding->name);
    }
    return nothing;
}

static Meaning resolve_declared(const Viewpoint *view, const Binding *binding)
{
    Meaning meaning =
        from_occurrences(view, &(Sought){ .name = binding->name, .binding = binding });
    return meaning.kind ? meaning : from_same_line(view, binding);
}

static Meaning or_constant(Meaning meaning, const Binding *binding)
{
    return meaning.kind || !binding || !binding->literal.length
               ? meaning
               : (Meaning){ .kind = MEANS_CONSTANT, .root = binding->literal };
}

/* A bundler may join the modules, so that an import is the exporter's own variable. Otherwise the
 * import's uses show the way to it. */
static Meaning resolve_import(const Viewpoint *view, const Binding *binding)
{
    const ModuleLink *link = import_link(view->original.outline, binding);
    Viewpoint exporter = *view;
    const Binding *exported = import_follow(&exporter, link->module, link->outer);
    Meaning meaning = exported ? resolve_declared(&exporter, exported) : nothing;
    if (!meaning.binding) /* an `exports` that nothing declares is another one here */
        meaning = from_occurrences(view, &(Sought){ binding->name, binding, link->outer });
    return or_constant(meaning.kind ? meaning : from_same_line(view, binding), exported);
}

/* Plain scripts that were joined end to end share their top level, as they would unjoined. */
static bool is_shared_global(const Viewpoint *view, const Binding *generated)
{
    bool is_exact;
    const Mapping *mapping = declaration_mapping(view, generated, &is_exact);
    if (!mapping || generated->scope || !view->original.outline ||
        view->original.outline->is_module)
        return false;
    Viewpoint other = viewpoint_in_source(view, mapping->source);
    const Binding *binding = other.original.outline && !other.original.outline->is_module
                                 ? look_up(&other.original, generated->name)
                                 : NULL;
    return binding && resolve_declared(&other, binding).binding == generated;
}

static Meaning resolve_undeclared(const Viewpoint *view, Slice name)
{
    const Binding *generated = look_up(&view->generated, name);
    if (generated && !is_shared_global(view, generated))
        return *name.start == '#' ? nothing : (Meaning){ .kind = MEANS_GLOBAL, .root = name };
    return (Meaning){ .kind = MEANS_CODE, .root = name, .binding = generated };
}

/* Without the original text, only the map's names say what each generated variable was. */
static Meaning resolve_by_names(const Viewpoint *view, Slice name)
{
    const Outline *outline = view->generated.outline;
    for (const OutlineScope *scope = view->generated.scope; scope;
         scope = outline_scope(outline, scope->parent)) {
        for (const Binding *binding = outline_binding(outline, scope->first_binding); binding;
             binding = outline_binding(outline, binding->next)) {
            if (slice_equals(name_of_generated(view, binding), name))
                return reach(view, binding->name, outline_lookup(outline, scope, binding->name),
                             (Slice){ 0 });
        }
    }
    return resolve_undeclared(view, name);
}

Meaning original_meaning(const Viewpoint *view, Slice name)
{
    if (!view->generated.outline->is_sound)
        return nothing;
    if (!view->original.outline)
        return resolve_by_names(view, name);
    const Binding *binding = look_up(&view->original, name);
    if (binding && binding->kind == BINDING_IMPORT)
        return resolve_import(view, binding);
    if (binding)
        return or_constant(resolve_declared(view, binding), binding);
    /* A bundler may have renamed what its wrapper provides, such as `require`. */
    Meaning meaning = from_occurrences(view, &(Sought){ .name = name });
    return meaning.kind ? meaning : resolve_undeclared(view, name);
}

Meaning original_member_meaning(const Viewpoint *view, Slice space, Slice member)
{
    const Binding *binding = view->original.outline ? look_up(&view->original, space) : NULL;
    const ModuleLink *link = binding ? import_link(view->original.outline, binding) : NULL;
    Viewpoint exporter = *view;
    const Binding *exported =
        link && slice_is(link->outer, "*") ? import_follow(&exporter, link->module, member) : NULL;
    return exported ? or_constant(resolve_declared(&exporter, exported), exported) : nothing;
}
