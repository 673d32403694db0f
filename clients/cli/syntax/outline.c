#include "clients/cli/syntax/outline.h"

void outline_free(Outline *outline)
{
    if (!outline)
        return;
    VEC_FREE(&outline->scopes);
    VEC_FREE(&outline->bindings);
    VEC_FREE(&outline->references);
    VEC_FREE(&outline->imports);
    VEC_FREE(&outline->exports);
    free(outline);
}

/* The last that starts there or before, or else the file. */
static const OutlineScope *last_started(const Outline *outline, const char *at)
{
    uint32_t low = 0, high = outline->scopes.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (outline->scopes.items[middle].start <= at)
            low = middle;
        else
            high = middle;
    }
    return &outline->scopes.items[low];
}

const OutlineScope *outline_scope_from(const Outline *outline, const char *at)
{
    const OutlineScope *scope = last_started(outline, at);
    if (scope->start == at && scope->kind != OUTLINE_FILE)
        return scope;
    return scope == &VEC_LAST(&outline->scopes) ? outline->scopes.items : scope + 1;
}

const OutlineScope *outline_scope_at(const Outline *outline, const char *at)
{
    const OutlineScope *scope = last_started(outline, at);
    while (scope->kind != OUTLINE_FILE && at >= scope->end)
        scope = outline_scope(outline, scope->parent);
    return scope;
}

const OutlineScope *outline_scope_running(const Outline *outline, const char *at)
{
    const OutlineScope *scope = outline_scope_at(outline, at);
    bool is_being_made = scope->kind == OUTLINE_FUNCTION && scope->start == at;
    return is_being_made ? outline_scope(outline, scope->parent) : scope;
}

const OutlineScope *outline_function_around(const Outline *outline, const OutlineScope *scope)
{
    while (scope->kind != OUTLINE_FUNCTION && scope->kind != OUTLINE_FILE)
        scope = outline_scope(outline, scope->parent);
    return scope;
}

const OutlineScope *outline_owner_of_this(const Outline *outline, const OutlineScope *scope)
{
    while (scope->kind == OUTLINE_BLOCK || scope->is_arrow)
        scope = outline_scope(outline, scope->parent);
    return scope;
}

const Binding *outline_lookup(const Outline *outline, const OutlineScope *scope, Slice name)
{
    for (; scope; scope = outline_scope(outline, scope->parent)) {
        for (const Binding *binding = outline_binding(outline, scope->first_binding); binding;
             binding = outline_binding(outline, binding->next)) {
            if (slice_equals(binding->name, name))
                return binding;
        }
    }
    return NULL;
}

static bool is_constructor(const OutlineScope *function)
{
    return slice_is(function->name, "constructor");
}

bool outline_function_is_named(const OutlineScope *scope, const char *path)
{
    const char *dot = strrchr(path, '.');
    if (scope->kind != OUTLINE_FUNCTION)
        return false;
    if (!dot)
        return slice_is(scope->name, path) ||
               (is_constructor(scope) && slice_is(scope->owner, path));
    return slice_is(scope->name, dot + 1) &&
           slice_equals(scope->owner, (Slice){ path, strcspn(path, ".") });
}

char *outline_function_title(const OutlineScope *function)
{
    Slice name = is_constructor(function) ? function->owner : function->name;
    if (function->accessor)
        return text_format("%cet %.*s", function->accessor, SLICE_ARGUMENTS(name));
    return text_format("%.*s", SLICE_ARGUMENTS(name));
}

char *outline_function_path(const OutlineScope *function)
{
    if (!function->name.length)
        return NULL;
    return text_format("%.*s%s%.*s", SLICE_ARGUMENTS(function->owner),
                       function->owner.length ? "." : "", SLICE_ARGUMENTS(function->name));
}
