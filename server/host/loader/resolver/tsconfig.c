/* tsconfig.c: what the nearest tsconfig.json, and those it extends, say about running code. */
#include <strings.h>

#include "server/host/loader/resolver/steps.h"

#define CONFIG_DIR "${configDir}"

enum { EXTENDED_FILES_MAX = 100 };

/* A path in an option is relative to the file that sets the option. */
typedef struct TsConfig {
    File *folder;
    const cJSON *paths, *base_url, *target, *defines_fields, *keeps_imports;
    File *paths_folder, *base_url_folder;
    unsigned file_count;
} TsConfig;

static File *json_file(Request *request, File *folder, const char *path)
{
    return path_find(request, folder, path, GUESS_NOTHING)
               ?: path_find(request, folder, request_format(request, "%s.json", path),
                            GUESS_NOTHING);
}

static File *find_extended(Request *request, File *folder, const char *specifier)
{
    if (specifier_is_path(specifier))
        return json_file(request, folder, specifier);
    const char *forms[] = { specifier, request_format(request, "%s/tsconfig.json", specifier) };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Request attempt = { request->resolver, NULL, folder, .is_require = true };
        File *file = packages_find(&attempt, folder, forms[i]);
        if (file && strcmp(file_extension(file), ".json") == 0)
            return file;
    }
    return NULL;
}

static bool apply_file(Request *request, TsConfig *config, const File *file);

/* A package of shared settings is for development, so a deployed program may well lack it. */
static bool apply_extended(Request *request, TsConfig *config, const File *file, const cJSON *name)
{
    const char *specifier = cJSON_GetStringValue(name);
    const File *base = specifier ? find_extended(request, file->folder, specifier) : NULL;
    if (base)
        return apply_file(request, config, base);
    return !specifier || !specifier_is_path(specifier) ||
           request_fail(request, FAILURE_BAD_CONFIG, "%s extends '%s', which is not there",
                        file->path, specifier);
}

static bool apply_file(Request *request, TsConfig *config, const File *file)
{
    if (++config->file_count > EXTENDED_FILES_MAX)
        return request_fail(request, FAILURE_BAD_CONFIG,
                            "%s extends itself, or a chain of over %d files", file->path,
                            EXTENDED_FILES_MAX);
    const cJSON *json = NEED_OR(config_read(request, file, true), false);
    const cJSON *extends = json_get(json, "extends"), *name;
    if (cJSON_IsArray(extends)) {
        cJSON_ArrayForEach (name, extends)
            NEED_OR(apply_extended(request, config, file, name), false);
    } else {
        NEED_OR(apply_extended(request, config, file, extends), false);
    }
    const cJSON *options = json_get(json, "compilerOptions");
    if (json_get(options, "paths")) {
        config->paths = json_get(options, "paths");
        config->paths_folder = file->folder;
    }
    if (json_get(options, "baseUrl")) {
        config->base_url = json_get(options, "baseUrl");
        config->base_url_folder = file->folder;
    }
    config->target = json_get(options, "target") ?: config->target;
    config->defines_fields = json_get(options, "useDefineForClassFields") ?: config->defines_fields;
    config->keeps_imports = json_get(options, "verbatimModuleSyntax") ?: config->keeps_imports;
    return true;
}

static TsConfig *config_around(Request *request, File *folder)
{
    if (!folder || folder->knows_tsconfig || strcmp(file_name(folder), "node_modules") == 0)
        return folder ? folder->tsconfig : NULL;
    const File *file = path_find(request, folder, "tsconfig.json", GUESS_NOTHING);
    TsConfig *config;
    if (file) {
        config = ARENA_NEW(&request->resolver->disk.memory, TsConfig);
        config->folder = folder;
        apply_file(request, config, file);
    } else {
        config = config_around(request, folder->folder);
    }
    folder->knows_tsconfig = !request->failure;
    return folder->tsconfig = request->failure ? NULL : config;
}

/* "ES5" and "ES2021" are; "ES2022" and "ESNext" are not. */
static bool is_before_class_fields(const char *target)
{
    long year = target && strncasecmp(target, "es", 2) == 0 ? strtol(target + 2, NULL, 10) : 0;
    return year > 0 && year < 2022;
}

/* A package's tsconfig.json may extend files that were never published. */
EmitOptions tsconfig_emit_options(Request *request)
{
    Request lenient = *request;
    const TsConfig *config =
        config_around(request->importer->is_installed ? &lenient : request, request->folder);
    if (!config)
        return (EmitOptions){ 0 };
    return (EmitOptions){
        .assigns_fields = cJSON_IsBool(config->defines_fields)
                              ? cJSON_IsFalse(config->defines_fields)
                              : is_before_class_fields(cJSON_GetStringValue(config->target)),
        .keeps_imports = cJSON_IsTrue(config->keeps_imports),
    };
}

static const char *expanded(Request *request, const TsConfig *config, const char *path)
{
    if (!starts_with(path, CONFIG_DIR))
        return path;
    return request_format(request, "%s/%s", config->folder->path, path + strlen(CONFIG_DIR));
}

/* A target that names only declarations leaves the code to be found in a package. */
static File *find_code(Request *request, File *folder, const char *path)
{
    File *file = path_find(request, folder, path, GUESS_TYPESCRIPT);
    return file && !strstr(file_name(file), ".d.ts") ? file : NULL;
}

File *tsconfig_find(Request *request, const char *specifier)
{
    const File *importer = request->importer;
    if (!importer || importer->is_installed || !file_is_typescript(importer))
        return NULL;
    const TsConfig *config = NEED_OR(config_around(request, request->folder), NULL);
    const char *base_url = cJSON_GetStringValue(config->base_url), *star;
    File *base = base_url ? disk_find(&request->resolver->disk, config->base_url_folder,
                                      expanded(request, config, base_url))
                          : config->paths_folder;
    const cJSON *targets = pattern_find(request, config->paths, specifier, &star), *target;
    cJSON_ArrayForEach (target, targets) {
        const char *path = pattern_fill(request, cJSON_GetStringValue(target) ?: "", star);
        File *file = find_code(request, base, expanded(request, config, path));
        if (file || request->failure)
            return file;
    }
    return base_url && !targets ? find_code(request, base, specifier) : NULL;
}
