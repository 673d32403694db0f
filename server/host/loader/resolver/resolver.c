/* resolver.c: sorts specifiers by their kind, and keeps a request's outcome. */
#include <limits.h>
#include <stdio.h>

#include "server/host/loader/resolver/steps.h"

void resolver_init(Resolver *resolver)
{
    *resolver = (Resolver){ .empty.path = "" };
    disk_init(&resolver->disk);
}

void resolver_free(Resolver *resolver)
{
    VEC_FOR_EACH (tree, &resolver->trees)
        cJSON_Delete(*tree);
    VEC_FREE(&resolver->trees);
    arena_free(&resolver->scratch);
    disk_free(&resolver->disk);
}

Request resolver_request(Resolver *resolver, const File *importer, bool is_require)
{
    arena_free(&resolver->scratch);
    Disk *disk = &resolver->disk;
    File *folder = importer ? importer->folder : disk_working_folder(disk) ?: &disk->root;
    return (Request){ resolver, importer, folder, .is_require = is_require };
}

static char *format_in_scratch(Request *request, const char *format, va_list arguments)
{
    Buffer text = { 0 };
    buffer_vprintf(&text, format, arguments);
    char *copy = arena_alloc_raw(&request->resolver->scratch, text.size + 1);
    memcpy(copy, buffer_text(&text), text.size + 1);
    buffer_free(&text);
    return copy;
}

char *request_format(Request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_in_scratch(request, format, arguments);
    va_end(arguments);
    return text;
}

void *request_fail(Request *request, Failure failure, const char *format, ...)
{
    if (request->failure)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    request->failure = failure;
    request->reason = format_in_scratch(request, format, arguments);
    va_end(arguments);
    return NULL;
}

void *request_fail_for_node(Request *request)
{
    File *folder = request->folder;
    const Package *package = folder->is_installed ? package_owning(request, folder) : NULL;
    if (package && package->name)
        return request_fail(request, FAILURE_NEEDS_NODE,
                            "the package '%s' needs this module of Node.js, and vitro has none",
                            package->name);
    return request_fail(request, FAILURE_NEEDS_NODE,
                        "vitro has no Node.js modules; 'vitro:host' reads and writes files");
}

/* Packages' portable builds are often written for bundlers, which guess as require does. */
Guess request_guess(const Request *request, bool is_own)
{
    const File *importer = request->importer;
    if (importer && file_is_typescript(importer))
        return is_own ? GUESS_TYPESCRIPT : GUESS_JAVASCRIPT;
    return request->is_require || (importer && importer->is_installed) ? GUESS_JAVASCRIPT
                                                                       : GUESS_NOTHING;
}

bool specifier_is_path(const char *specifier)
{
    size_t dots = strspn(specifier, ".");
    return dots <= 2 && (specifier[dots] == '/' || (dots && !specifier[dots]));
}

static File *find_bare(Request *request, const char *specifier)
{
    File *file = browser_replace_specifier(request, specifier);
    if (!file && !request->failure)
        file = tsconfig_find(request, specifier);
    if (file || request->failure)
        return file;
    if (*specifier == '#')
        return imports_find(request, package_around(request, request->folder), specifier);
    return packages_find(request, request->folder, specifier);
}

File *specifier_find(Request *request, const char *specifier)
{
    if (strlen(specifier) >= PATH_MAX)
        return request_fail(request, FAILURE_BAD_SPECIFIER, "it is longer than any path");
    File *file = specifier_is_path(specifier)
                     ? path_need(request, request->folder, specifier, request_guess(request, true))
                     : find_bare(request, specifier);
    return file ? browser_replace_file(request, file) : NULL;
}

/* A program may make a file and then load it, so no failure rests on what was missing before. */
File *resolver_find(Request *request, const char *specifier)
{
    File *file = specifier_find(request, specifier);
    if (file)
        return file;
    request->failure = FAILURE_NONE;
    request->resolver->disk.epoch++;
    request->resolver->disk.error = 0;
    return specifier_find(request, specifier);
}
