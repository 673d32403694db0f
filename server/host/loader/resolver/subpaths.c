/* subpaths.c: the "exports" and "imports" of a package.json, with their patterns and conditions. */
#include <strings.h>

#include "server/host/loader/resolver/steps.h"
#include "vm/base/url.h"

typedef enum Build { BUILD_NODE, BUILD_PORTABLE } Build;

/* One entry of "exports" or "imports", on its way to a file. */
typedef struct Lookup {
    Package *package;
    const char *subpath; /* of an import, it starts with "#" */
    const cJSON *entry;
    const char *star;
} Lookup;

/* What an entry gives for one build. */
typedef struct Target {
    const cJSON *value; /* a string; null, to hide the subpath; NULL if no condition holds */
    bool is_invalid;
} Target;

const cJSON *pattern_find(Request *request, const cJSON *map, const char *text, const char **star)
{
    *star = NULL;
    const cJSON *best = json_get(map, text), *member;
    if (best || !cJSON_IsObject(map))
        return best;
    size_t size = strlen(text), best_prefix = 0, best_suffix = 0;
    cJSON_ArrayForEach (member, map) {
        const char *key = member->string, *mark = strchr(key, '*');
        if (!mark || strchr(mark + 1, '*'))
            continue;
        size_t prefix = (size_t)(mark - key), suffix = strlen(mark + 1);
        bool matches = size > prefix + suffix && strncmp(text, key, prefix) == 0 &&
                       strcmp(text + size - suffix, mark + 1) == 0;
        if (matches &&
            (!best || prefix > best_prefix || (prefix == best_prefix && suffix > best_suffix))) {
            best = member;
            best_prefix = prefix;
            best_suffix = suffix;
        }
    }
    if (best)
        *star = request_format(request, "%.*s", (int)(size - best_prefix - best_suffix),
                               text + best_prefix);
    return best;
}

const char *pattern_fill(Request *request, const char *target, const char *star)
{
    Buffer text = { 0 };
    for (const char *c = target; *c; c++) {
        if (*c == '*' && star)
            buffer_append_text(&text, star);
        else
            buffer_append_byte(&text, *c);
    }
    const char *filled = request_format(request, "%s", buffer_text(&text));
    buffer_free(&text);
    return filled;
}

/* Could the path lead out of its package, or into another's? */
static bool has_forbidden_segment(const char *path)
{
    static const char *const forbidden[] = { ".", "..", "node_modules" };
    for (size_t size; *path; path += size + (path[size] != 0)) {
        size = strcspn(path, "/\\");
        for (size_t i = 0; i < COUNT_OF(forbidden); i++) {
            if (size == strlen(forbidden[i]) && strncasecmp(path, forbidden[i], size) == 0)
                return true;
        }
    }
    return false;
}

/* A target that is a path is written as a URL. */
static const char *decoded(Request *request, const char *target)
{
    Buffer path = { 0 };
    url_append_decoded(&path, target);
    const char *text = request_format(request, "%s", buffer_text(&path));
    buffer_free(&path);
    return text;
}

static bool is_valid_target(Request *request, const Lookup *lookup, const char *text)
{
    if (starts_with(text, "./"))
        return !has_forbidden_segment(decoded(request, text + 2));
    return *lookup->subpath == '#' && !specifier_is_path(text) && *text != '#';
}

static bool condition_holds(const Request *request, const char *name, Build build)
{
    if (strcmp(name, "node") == 0)
        return build == BUILD_NODE;
    if (strcmp(name, "worker") == 0 || strcmp(name, "browser") == 0)
        return build == BUILD_PORTABLE;
    return strcmp(name, "default") == 0 || strcmp(name, "vitro") == 0 ||
           strcmp(name, "module-sync") == 0 ||
           strcmp(name, request->is_require ? "require" : "import") == 0;
}

/* cJSON bounds the depth. */
static Target choose(Request *request, const Lookup *lookup, const cJSON *value, Build build)
{
    if (cJSON_IsString(value))
        return (Target){ value, !is_valid_target(request, lookup, value->valuestring) };
    if (!cJSON_IsObject(value) && !cJSON_IsArray(value))
        return (Target){ value, !cJSON_IsNull(value) };
    Target last = { cJSON_IsArray(value) && !value->child ? value : NULL, false };
    const cJSON *member;
    cJSON_ArrayForEach (member, value) {
        if (member->string && !condition_holds(request, member->string, build))
            continue;
        Target target = choose(request, lookup, member, build);
        if (!target.value)
            continue;
        /* An array goes on to its next fallback; a condition is final. */
        if (member->string || (cJSON_IsString(target.value) && !target.is_invalid))
            return target;
        last = target;
    }
    return last;
}

static void *fail_as_undefined(Request *request, const Lookup *lookup)
{
    const char *folder = lookup->package->folder->path;
    if (*lookup->subpath == '#')
        return request_fail(request, FAILURE_NO_SUCH_IMPORT,
                            "the \"imports\" of %s/package.json do not define it", folder);
    const char *way = request->is_require ? " to require" : " to import";
    return request_fail(request, FAILURE_NOT_EXPORTED,
                        "the \"exports\" of %s/package.json do not offer '%s'%s", folder,
                        lookup->subpath, cJSON_IsObject(lookup->entry) ? way : "");
}

static File *locate(Request *request, const Lookup *lookup, Target target)
{
    File *folder = lookup->package->folder;
    if (target.is_invalid)
        return request_fail(request, FAILURE_BAD_TARGET,
                            "%s/package.json maps '%s' to '%s', which is not a path inside the "
                            "package that starts with './'",
                            folder->path, lookup->subpath,
                            cJSON_GetStringValue(target.value) ?: "a number or a boolean");
    const char *text = cJSON_GetStringValue(target.value);
    if (!text)
        return fail_as_undefined(request, lookup);
    if (lookup->star && has_forbidden_segment(lookup->star))
        return request_fail(request, FAILURE_BAD_SPECIFIER, "'%s' would leave the package in %s",
                            lookup->star, folder->path);
    if (!starts_with(text, "./"))
        return packages_find(request, folder, pattern_fill(request, text, lookup->star));
    bool is_own = request->folder->package == lookup->package;
    Guess guess =
        request_guess(request, is_own) == GUESS_TYPESCRIPT ? GUESS_TYPESCRIPT : GUESS_NOTHING;
    return path_need(request, folder, pattern_fill(request, decoded(request, text), lookup->star),
                     guess);
}

static File *try_locate(const Request *request, const Lookup *lookup, Target target)
{
    Request attempt = *request;
    return locate(&attempt, lookup, target);
}

/* Node's build gives Node's results, so it is the first choice. */
static File *locate_best_build(Request *request, const Lookup *lookup)
{
    if (!lookup->entry)
        return fail_as_undefined(request, lookup);
    Target node = choose(request, lookup, lookup->entry, BUILD_NODE);
    Target portable = choose(request, lookup, lookup->entry, BUILD_PORTABLE);
    if (node.value == portable.value)
        return locate(request, lookup, node);
    File *first = try_locate(request, lookup, node),
         *second = try_locate(request, lookup, portable);
    if (second && (!first || (first != second && file_needs_node(request, first))))
        return second;
    return locate(request, lookup, node);
}

File *exports_find(Request *request, Package *package, const char *subpath)
{
    unsigned subpaths = 0, conditions = 0;
    const cJSON *member;
    cJSON_ArrayForEach (member, package->exports) {
        if (member->string)
            *(*member->string == '.' ? &subpaths : &conditions) += 1;
    }
    if (subpaths && conditions)
        return request_fail(request, FAILURE_BAD_CONFIG,
                            "the \"exports\" of %s/package.json mix subpaths with conditions",
                            package->folder->path);
    Lookup lookup = { .package = package, .subpath = subpath };
    if (subpaths)
        lookup.entry = pattern_find(request, package->exports, subpath, &lookup.star);
    else if (strcmp(subpath, ".") == 0)
        lookup.entry = package->exports;
    return locate_best_build(request, &lookup);
}

File *imports_find(Request *request, Package *package, const char *specifier)
{
    if (!package)
        return request_fail(request, FAILURE_NO_SUCH_IMPORT,
                            "no package.json at or above %s/ defines it", request->folder->path);
    Lookup lookup = { .package = package, .subpath = specifier };
    lookup.entry = pattern_find(request, package->imports, specifier, &lookup.star);
    return locate_best_build(request, &lookup);
}
