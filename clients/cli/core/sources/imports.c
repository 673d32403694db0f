#include "clients/cli/core/sources/imports.h"

#include "server/source_map/address.h"

/* Bounds the search, which `export *` can lead round in circles. */
enum { MOST_MODULES_VISITED = 200 };

const ModuleLink *import_link(const Outline *outline, const Binding *binding)
{
    VEC_FOR_EACH (link, &outline->imports) {
        if (link->inner.start == binding->name.start)
            return link;
    }
    return NULL;
}

static Slice without_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    bool has_one = dot && slice_is_among(slice_of(dot), ".js .jsx .mjs .cjs .ts .tsx .mts .cts");
    return (Slice){ path, has_one ? (size_t)(dot - path) : strlen(path) };
}

/* "./a" and "./a.js" may both stand for a.ts or a/index.ts. -1 unless just one source fits. */
static int find_source(const Viewpoint *view, Slice module)
{
    if (!module.length || *module.start != '.')
        return -1;
    AUTO_TEXT *reference = text_format("%.*s", SLICE_ARGUMENTS(module));
    AUTO_TEXT *path = address_resolve(view->original.file->path, reference);
    AUTO_TEXT *index = text_format("%s/index", path);
    int found = -1, count = 0;
    VEC_FOR_EACH (file, &view->script->originals) {
        Slice stem = without_extension(file->path);
        if (slice_equals(stem, without_extension(path)) || slice_is(stem, index)) {
            found = file - view->script->originals.items;
            count++;
        }
    }
    return count == 1 ? found : -1;
}

static const Binding *follow(Viewpoint *view, Slice module, Slice name, int *budget);

static const Binding *follow_export(Viewpoint *view, const ModuleLink *link, int *budget)
{
    if (link->module.length)
        return follow(view, link->module, link->inner, budget);
    const Outline *outline = view->original.outline;
    const Binding *binding = outline_lookup(outline, outline->scopes.items, link->inner);
    if (!binding || binding->kind != BINDING_IMPORT)
        return binding;
    const ModuleLink *import = import_link(outline, binding);
    return follow(view, import->module, import->outer, budget);
}

static const Binding *follow(Viewpoint *view, Slice module, Slice name, int *budget)
{
    int source = --*budget < 0 || slice_is(name, "*") ? -1 : find_source(view, module);
    if (source < 0)
        return NULL;
    Viewpoint exporter = *view = viewpoint_in_source(view, source);
    const Outline *outline = NEED_OR(exporter.original.outline, NULL);
    VEC_FOR_EACH (link, &outline->exports) {
        if (slice_equals(link->outer, name))
            return follow_export(view, link, budget);
    }
    VEC_FOR_EACH (link, &outline->exports) {
        *view = exporter;
        bool passes_all = slice_is(link->outer, "*") && !slice_is(name, "default");
        const Binding *binding = passes_all ? follow(view, link->module, name, budget) : NULL;
        if (binding)
            return binding;
    }
    return NULL;
}

const Binding *import_follow(Viewpoint *view, Slice module, Slice name)
{
    return follow(view, module, name, &(int){ MOST_MODULES_VISITED });
}
