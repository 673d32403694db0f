/* portable.c: decides between a package's Node build and its portable one, and applies the
 * "browser" field.
 *
 * The Node build is kept unless its text, or that of a file it reaches, shows a need for Node. A
 * portable build may want a DOM, so it is not always the better one; but where it exists its author
 * meant it for places like this, so a false alarm is cheap. Only a package with both is scanned. */
#include "server/host/files.h"
#include "server/host/loader/resolver/mentions.h"
#include "server/host/loader/resolver/steps.h"

/* A question that comes up again while it is open is answered PORTABLE. */
typedef enum Portability { UNDECIDED, PORTABLE, NEEDS_NODE } Portability;

typedef struct Scan {
    uint32_t id;
    VEC(File *) files; /* all that it has reached */
} Scan;

static bool uses_node_globals(const char *text)
{
    static const char *const expressions[] = {
        "Buffer.alloc", "Buffer.allocUnsafe", "Buffer.byteLength", "Buffer.concat",
        "Buffer.from",  "Buffer.isBuffer",    "process.binding",   "process.getBuiltinModule",
        "process.on",   "process.stdin",      "process.version",   "process.versions.node",
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        if (mention_is_unguarded(text, expressions[i]))
            return true;
    }
    return false;
}

/* Adds what the text loads by `keyword` to the scan. True if one is a module of Node's. */
static bool follow_specifiers(Resolver *resolver, Scan *scan, const File *file, const char *text,
                              const char *keyword)
{
    size_t size;
    for (const char *from = text, *specifier;
         (specifier = mention_next_specifier(text, &from, keyword, &size));) {
        Request request = { resolver, file, file->folder, .is_scan = true,
                            .is_require = strcmp(keyword, "require") == 0 };
        File *found =
            specifier_find(&request, request_format(&request, "%.*s", (int)size, specifier));
        if (request.failure == FAILURE_NEEDS_NODE)
            return true;
        if (found && found != &resolver->empty && found->portability != PORTABLE &&
            found->last_scan != scan->id) {
            found->last_scan = scan->id;
            VEC_PUSH(&scan->files, found);
        }
    }
    return false;
}

static bool shows_need(Resolver *resolver, Scan *scan, const File *file)
{
    if (file->portability == NEEDS_NODE || strcmp(file_extension(file), ".node") == 0)
        return true;
    if (strcmp(file_extension(file), ".json") == 0)
        return false;
    Buffer bytes = { 0 };
    const char *text = file_read(file->path, &bytes) ? buffer_text(&bytes) : "";
    bool needs_node = follow_specifiers(resolver, scan, file, text, "from") ||
                      follow_specifiers(resolver, scan, file, text, "require") ||
                      follow_specifiers(resolver, scan, file, text, "import") ||
                      uses_node_globals(text);
    buffer_free(&bytes);
    return needs_node;
}

bool file_needs_node(Request *request, File *file)
{
    if (file->portability != UNDECIDED)
        return file->portability == NEEDS_NODE;
    file->portability = PORTABLE;
    Scan scan = { .id = file->last_scan = ++request->resolver->scan_count };
    VEC_PUSH(&scan.files, file);
    for (uint32_t i = 0; i < scan.files.count && file->portability == PORTABLE; i++) {
        if (shows_need(request->resolver, &scan, scan.files.items[i]))
            file->portability = NEEDS_NODE;
    }
    for (uint32_t i = 0; i < scan.files.count && file->portability == PORTABLE; i++)
        scan.files.items[i]->portability = PORTABLE;
    VEC_FREE(&scan.files);
    return file->portability == NEEDS_NODE;
}

/* A key of the "browser" field is a path in the package, often without its "./", or a package. */
static File *replaced_file(const Request *request, const Package *package, const char *key)
{
    Request attempt = *request;
    bool may_be_path = specifier_is_path(key) || strpbrk(key, "./");
    return may_be_path ? path_find(&attempt, package->folder, key, GUESS_JAVASCRIPT) : NULL;
}

static bool replaced_needs_node(const Request *request, const Package *package, const char *key)
{
    Request attempt = { request->resolver, NULL, package->folder, .is_scan = true,
                        .is_require = true };
    File *file = replaced_file(&attempt, package, key);
    if (!file && specifier_is_path(key))
        return false;
    file = file ?: packages_find(&attempt, package->folder, key);
    return !file || file_needs_node(&attempt, file);
}

/* The field's replacements belong together, so all apply or none. NULL for none. */
static const cJSON *replacements(const Request *request, Package *package)
{
    if (!package || !cJSON_IsObject(package->browser))
        return NULL;
    if (package->portability == UNDECIDED) {
        package->portability = PORTABLE;
        const cJSON *member = package->browser->child;
        while (member && !replaced_needs_node(request, package, member->string))
            member = member->next;
        package->portability = member ? NEEDS_NODE : PORTABLE;
    }
    return package->portability == NEEDS_NODE ? package->browser : NULL;
}

static File *replacement(Request *request, const Package *package, const cJSON *value)
{
    if (cJSON_IsFalse(value))
        return &request->resolver->empty;
    const char *text = NEED_OR(cJSON_GetStringValue(value), NULL);
    if (specifier_is_path(text))
        return path_need(request, package->folder, text, GUESS_JAVASCRIPT);
    return replaced_file(request, package, text) ?: packages_find(request, package->folder, text);
}

File *browser_replace_specifier(Request *request, const char *specifier)
{
    Package *package = package_owning(request, request->folder);
    const cJSON *field = NEED_OR(replacements(request, package), NULL);
    const char *plain = specifier + (starts_with(specifier, "node:") ? strlen("node:") : 0);
    return replacement(request, package, json_get(field, specifier) ?: json_get(field, plain));
}

File *browser_replace_file(Request *request, File *file)
{
    Package *package = package_owning(request, file->folder);
    const cJSON *field = replacements(request, package), *member;
    cJSON_ArrayForEach (member, field) {
        if (replaced_file(request, package, member->string) != file)
            continue;
        File *other = replacement(request, package, member);
        /* A replacement may build on the file that it replaces. */
        file = other && other != request->importer ? other : file;
        break;
    }
    return request->failure ? NULL : file;
}
