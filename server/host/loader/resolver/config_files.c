/* config_files.c: reads package.json and tsconfig.json, and finds the package around a folder. */
#include <errno.h>

#include "server/host/files.h"
#include "server/host/loader/resolver/steps.h"

#define JSON_SPACE " \t\r\n"

static char *end_of_string(char *quote)
{
    char *c = quote + 1;
    while (*c && *c != '"')
        c += *c == '\\' && c[1] ? 2 : 1;
    return *c ? c + 1 : c;
}

/* NULL unless a whole comment starts here. */
static char *end_of_comment(char *c)
{
    if (starts_with(c, "//"))
        return c + strcspn(c, "\r\n");
    char *close = starts_with(c, "/*") ? strstr(c + 2, "*/") : NULL;
    return close ? close + 2 : NULL;
}

/* Overwrites comments and trailing commas with spaces, so that errors keep their positions. */
static void blank_extensions(char *text)
{
    char *comma = NULL; /* the last token, if it is one */
    for (char *c = text; *(c += strspn(c, JSON_SPACE));) {
        char *end = end_of_comment(c);
        if (end) {
            for (; c < end; c++)
                *c = *c == '\n' ? '\n' : ' ';
            continue;
        }
        if (comma && (*c == '}' || *c == ']'))
            *comma = ' ';
        comma = *c == ',' ? c : NULL;
        c = *c == '"' ? end_of_string(c) : c + 1;
    }
}

static void *fail_at(Request *request, const File *file, const char *text, const char *place)
{
    unsigned line = 1, column = 1;
    for (const char *c = text; c < place; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + ((*c & 0xc0) != 0x80);
    }
    return request_fail(request, FAILURE_BAD_CONFIG, "%s:%u:%u is not valid JSON", file->path, line,
                        column);
}

static const cJSON *parse(Request *request, const File *file, char *text, bool allows_comments)
{
    text += byte_order_mark_size(text);
    if (allows_comments)
        blank_extensions(text);
    bool is_blank = allows_comments && !text[strspn(text, JSON_SPACE)]; /* which tsc accepts */
    const char *end = text;
    cJSON *tree = is_blank ? cJSON_CreateObject() : cJSON_ParseWithOpts(text, &end, true);
    if (!tree)
        return fail_at(request, file, text, end);
    VEC_PUSH(&request->resolver->trees, tree);
    if (!cJSON_IsObject(tree))
        return request_fail(request, FAILURE_BAD_CONFIG, "%s is not a JSON object", file->path);
    return tree;
}

const cJSON *config_read(Request *request, const File *file, bool allows_comments)
{
    Buffer text = { 0 };
    const cJSON *tree = file_read(file->path, &text)
                            ? parse(request, file, buffer_text(&text), allows_comments)
                            : request_fail(request, FAILURE_BAD_CONFIG, "%s cannot be read: %s",
                                           file->path, strerror(errno));
    buffer_free(&text);
    return tree;
}

static Package *package_read(Request *request, File *folder, const File *file)
{
    const cJSON *json = NEED_OR(config_read(request, file, false), NULL);
    const cJSON *exports = json_get(json, "exports");
    const char *type = json_get_text(json, "type") ?: "";
    Package *package = ARENA_NEW(&request->resolver->disk.memory, Package);
    *package = (Package){
        .folder = folder,
        .name = json_get_text(json, "name"),
        .main = json_get_text(json, "main"),
        .exports = cJSON_IsNull(exports) ? NULL : exports,
        .imports = json_get(json, "imports"),
        .browser = json_get(json, "browser"),
        .type = strcmp(type, "module") == 0     ? PACKAGE_MODULE
                : strcmp(type, "commonjs") == 0 ? PACKAGE_COMMONJS
                                                : PACKAGE_UNTYPED,
    };
    return package;
}

Package *package_at(Request *request, File *folder)
{
    if (folder->package && folder->package->folder == folder)
        return folder->package;
    const File *file = disk_find(&request->resolver->disk, folder, "package.json");
    if (!file || file->is_folder)
        return NULL;
    folder->package = NEED_OR(package_read(request, folder, file), NULL);
    folder->knows_package = true;
    return folder->package;
}

/* No package reaches into its node_modules. */
Package *package_around(Request *request, File *folder)
{
    if (!folder || folder->knows_package)
        return folder ? folder->package : NULL;
    if (strcmp(file_name(folder), "node_modules") != 0 && !package_at(request, folder) &&
        !request->failure)
        folder->package = package_around(request, folder->folder);
    folder->knows_package = !request->failure;
    return folder->package;
}

Package *package_owning(const Request *request, File *folder)
{
    Request lenient = *request;
    Package *package = package_around(&lenient, folder), *outer;
    while (package && !package->name && !package->browser &&
           (outer = package_around(&lenient, package->folder->folder)))
        package = outer;
    return package;
}
