/* loader.c: finds and reads modules. Specifiers are URLs, as in browsers; there are no packages. */
#include <errno.h>
#include <limits.h>

#include "server/host/files.h"
#include "server/host/state.h"
#include "vm/base/url.h"

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* With its final slash. Code that comes from no file imports from the working directory. */
static void append_folder_of(Buffer *out, const char *url)
{
    const char *path = url_file_path(url);
    if (!path)
        return;
    url_append_decoded(out, path);
    out->size = (size_t)(strrchr(buffer_text(out), '/') + 1 - out->bytes);
}

/* VITRO_UNDEFINED, with errno set, if there is no such file. */
static VitroValue url_of_path(VitroVm *vm, const char *path, const char *suffix)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return VITRO_UNDEFINED;
    Buffer url = { 0 };
    url_append_for_path(&url, real);
    buffer_append_text(&url, suffix);
    VitroValue result = vitro_string_utf8(vm, url.bytes, url.size);
    buffer_free(&url);
    return result;
}

const char *host_file_url(ScriptHost *host, const char *path)
{
    if (strcmp(path, "-") == 0)
        return "[stdin]";
    VitroValue url = url_of_path(host->vm, path, "");
    return url == VITRO_UNDEFINED ? path : vitro_to_text(host->vm, url, NULL);
}

static VitroValue refuse_specifier(VitroVm *vm, const char *specifier, const char *referrer)
{
    const char *advice =
        has_prefix(specifier, "vitro:") ? "the built-in module is '" SYSTEM_MODULE_URL "'"
        : has_prefix(specifier, "node:")
            ? "vitro has no Node.js modules. Bundle the program for a browser (esbuild --bundle), "
              "and use '" SYSTEM_MODULE_URL "' for files and arguments"
            : "vitro loads only paths that start with './', '../', '/' or 'file:///'. Bundle the "
              "program with its packages first (esbuild --bundle)";
    return vitro_throw_error(vm, VITRO_TYPE_ERROR, "Cannot import '%s' from %s: %s", specifier,
                             referrer, advice);
}

static VitroValue resolve(VitroVm *vm, const char *specifier, const char *referrer, void *data)
{
    if (strcmp(specifier, SYSTEM_MODULE_URL) == 0)
        return vitro_string(vm, specifier);
    const char *absolute = *specifier == '/' ? specifier : url_file_path(specifier);
    if (!absolute && !has_prefix(specifier, "./") && !has_prefix(specifier, "../"))
        return refuse_specifier(vm, specifier, referrer);

    Buffer path = { 0 };
    if (!absolute)
        append_folder_of(&path, referrer);
    const char *suffix = url_append_decoded(&path, absolute ? absolute : specifier);
    VitroValue url = url_of_path(vm, buffer_text(&path), suffix);
    if (url == VITRO_UNDEFINED)
        url = vitro_throw_error(vm, VITRO_ERROR, "Cannot find module '%s' imported from %s: %s",
                                specifier, referrer, strerror(errno));
    buffer_free(&path);
    return url;
}

static VitroValue load(VitroVm *vm, const char *url, bool is_json, void *data)
{
    if (!url_file_path(url))
        return system_module_exports(data);
    Buffer path = { 0 };
    url_append_decoded(&path, url_file_path(url));
    const char *extension = strrchr(buffer_text(&path), '.');
    VitroValue source =
        !is_json && extension && strcmp(extension, ".json") == 0
            ? vitro_throw_error(vm, VITRO_TYPE_ERROR, "Import %s with { type: 'json' }", url)
            : file_source(vm, path.bytes, url);
    buffer_free(&path);
    return source;
}

static void init_meta(VitroVm *vm, VitroValue meta, const char *url, void *data)
{
    if (!url_file_path(url))
        return;
    Buffer path = { 0 };
    url_append_decoded(&path, url_file_path(url));
    size_t folder_size = (size_t)(strrchr(buffer_text(&path), '/') - path.bytes);
    vitro_set(vm, meta, "dirname", vitro_string_utf8(vm, path.bytes, MAX(folder_size, 1)));
    vitro_set(vm, meta, "filename", vitro_string_utf8(vm, path.bytes, path.size));
    buffer_free(&path);
}

void install_loader(ScriptHost *host)
{
    vitro_set_loader(host->vm, &(VitroLoader){ resolve, load, init_meta, host });
}
