/* paths.c: from a path as it was written to a file, by guessing what it leaves out. */
#include "server/host/loader/resolver/steps.h"

static const char *const guessed_extensions[][5] = {
    [GUESS_NOTHING] = { NULL },
    [GUESS_JAVASCRIPT] = { ".js", ".json", NULL },
    [GUESS_TYPESCRIPT] = { ".ts", ".tsx", ".js", ".json", NULL },
};

/* TypeScript names a module by the file that tsc would write for it. */
static const struct {
    const char *output, *source;
} compiled_extensions[] = {
    { ".js", ".ts" }, { ".js", ".tsx" }, { ".jsx", ".tsx" }, { ".mjs", ".mts" }, { ".cjs", ".cts" },
};

static File *exact_file(Request *request, File *folder, const char *path)
{
    File *file = disk_find(&request->resolver->disk, folder, path);
    return file && !file->is_folder ? file : NULL;
}

static File *typescript_source(Request *request, File *folder, const char *path)
{
    const char *dot = strrchr(path, '.');
    File *file = NULL;
    for (size_t i = 0; dot && !file && i < COUNT_OF(compiled_extensions); i++) {
        if (strcmp(dot, compiled_extensions[i].output) == 0)
            file = exact_file(request, folder,
                              request_format(request, "%.*s%s", (int)(dot - path), path,
                                             compiled_extensions[i].source));
    }
    return file;
}

static File *with_extension(Request *request, File *folder, const char *path, Guess guess)
{
    File *file = NULL;
    for (const char *const *each = guessed_extensions[guess]; *each && !file; each++)
        file = exact_file(request, folder, request_format(request, "%s%s", path, *each));
    return file;
}

static File *as_file(Request *request, File *folder, const char *path, Guess guess)
{
    const char *last = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (!*last || specifier_is_path(last))
        return NULL;
    File *source = guess == GUESS_TYPESCRIPT ? typescript_source(request, folder, path) : NULL;
    return source ?: exact_file(request, folder, path) ?: with_extension(request, folder, path, guess);
}

static File *index_file(Request *request, File *folder, const char *path, Guess guess)
{
    return with_extension(request, folder, request_format(request, "%s/index", path), guess);
}

/* As package.json names one. */
static File *entry_file(Request *request, File *folder, const char *path, Guess guess)
{
    if (!path || !*path)
        return NULL;
    return as_file(request, folder, path, guess) ?: index_file(request, folder, path, guess);
}

static File *main_file(Request *request, File *folder, Guess guess)
{
    const Package *package = package_at(request, folder);
    if (request->failure)
        return NULL;
    File *main = entry_file(request, folder, package ? package->main : NULL, guess)
                     ?: index_file(request, folder, ".", guess);
    const char *browser = package ? cJSON_GetStringValue(package->browser) : NULL;
    if (browser && (!main || file_needs_node(request, main)))
        return entry_file(request, folder, browser, guess) ?: main;
    return main;
}

File *path_find(Request *request, File *folder, const char *path, Guess guess)
{
    File *file = as_file(request, folder, path, guess);
    if (file || guess == GUESS_NOTHING)
        return file;
    File *inner = disk_find(&request->resolver->disk, folder, path);
    return inner && inner->is_folder ? main_file(request, inner, guess) : NULL;
}

File *path_need(Request *request, File *folder, const char *path, Guess guess)
{
    File *file = path_find(request, folder, path, guess);
    if (file || request->failure)
        return file;
    Disk *disk = &request->resolver->disk;
    const File *meant = path_find(request, folder, path, GUESS_TYPESCRIPT);
    const File *inner = disk_find(disk, folder, path);
    if (meant)
        return request_fail(request, inner ? FAILURE_IS_FOLDER : FAILURE_NOT_FOUND,
                            "to load %s from JavaScript, name it in full", meant->path);
    if (inner)
        return request_fail(request, FAILURE_NOT_FOUND, "the folder %s has no main or index file",
                            inner->path);
    if (disk->error)
        return request_fail(request, FAILURE_NOT_FOUND, "%s", strerror(disk->error));
    if (*path == '/')
        return request_fail(request, FAILURE_NOT_FOUND, "there is no such file");
    return request_fail(request, FAILURE_NOT_FOUND, "there is no file %s/%s", folder->path,
                        path + (starts_with(path, "./") ? 2 : 0));
}
