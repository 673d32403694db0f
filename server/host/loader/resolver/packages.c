/* packages.c: finds the package that a bare specifier names. */
#include "server/host/loader/resolver/steps.h"

bool is_node_module_name(const char *specifier)
{
    /* Those that need no "node:" before them. */
    static const char *const names[] = {
        "assert",
        "async_hooks",
        "buffer",
        "child_process",
        "cluster",
        "console",
        "constants",
        "crypto",
        "dgram",
        "diagnostics_channel",
        "dns",
        "domain",
        "events",
        "fs",
        "http",
        "http2",
        "https",
        "inspector",
        "module",
        "net",
        "os",
        "path",
        "perf_hooks",
        "process",
        "punycode",
        "querystring",
        "readline",
        "repl",
        "stream",
        "string_decoder",
        "sys",
        "timers",
        "tls",
        "trace_events",
        "tty",
        "url",
        "util",
        "v8",
        "vm",
        "wasi",
        "worker_threads",
        "zlib",
    };
    size_t size = strcspn(specifier, "/");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strncmp(specifier, names[i], size) == 0 && !names[i][size])
            return true;
    }
    return starts_with(specifier, "node:");
}

/* "name" or "@scope/name"; NULL if the specifier starts with neither. */
static const char *package_name(Request *request, const char *specifier)
{
    size_t size = strcspn(specifier, "/");
    if (*specifier == '@')
        size = specifier[size] ? size + 1 + strcspn(specifier + size + 1, "/") : 0;
    if (memchr(specifier, ':', size))
        return request_fail(request, FAILURE_BAD_SPECIFIER,
                            "vitro loads files, packages and 'vitro:host', and no other URL");
    if (!size || specifier[size - 1] == '/' || memchr(specifier, '\\', size))
        return request_fail(request, FAILURE_BAD_SPECIFIER,
                            "it is neither a path nor the name of a package");
    return request_format(request, "%.*s", (int)size, specifier);
}

/* `subpath` is "." or starts with "./". */
static File *find_installed(Request *request, File *node_modules, const char *name,
                            const char *subpath)
{
    File *folder = disk_find(&request->resolver->disk, node_modules, name);
    Package *package = folder && folder->is_folder ? package_at(request, folder) : NULL;
    if (request->failure)
        return NULL;
    if (package && package->exports)
        return exports_find(request, package, subpath);
    File *file = NULL;
    if (request->is_require) /* which also takes node_modules/name.js */
        file = path_find(request, node_modules, request_format(request, "%s%s", name, subpath + 1),
                         GUESS_JAVASCRIPT);
    if (file || !folder || request->failure)
        return file;
    Guess guess = subpath[1] ? request_guess(request, false) : GUESS_JAVASCRIPT;
    return path_need(request, folder, subpath, guess);
}

File *packages_find(Request *request, File *folder, const char *specifier)
{
    /* A package such as "buffer" may stand in for Node's module, though not for a portable build.
     */
    bool is_nodes = is_node_module_name(specifier);
    if (starts_with(specifier, "node:") || (is_nodes && request->is_scan))
        return request_fail_for_node(request);
    const char *name = NEED_OR(package_name(request, specifier), NULL);
    const char *subpath = request_format(request, ".%s", specifier + strlen(name));

    Package *own = package_around(request, folder);
    if (own && own->exports && own->name && strcmp(own->name, name) == 0)
        return exports_find(request, own, subpath);
    for (File *above = folder; above && !request->failure; above = above->folder) {
        File *node_modules = disk_find(&request->resolver->disk, above, "node_modules");
        File *file = node_modules ? find_installed(request, node_modules, name, subpath) : NULL;
        if (file)
            return file;
    }
    if (is_nodes)
        return request_fail_for_node(request);
    return request_fail(request, FAILURE_NOT_FOUND,
                        "the package '%s' is in no node_modules folder at or above %s/", name,
                        folder->path);
}
