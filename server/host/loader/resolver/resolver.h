/* resolver.h: finds the file that a specifier means, by Node's rules for packages and TypeScript's
 * for its own files. It knows nothing of the engine. docs/packages.md states the rules. */
#pragma once
#include <cjson/cJSON.h>

#include "server/host/loader/resolver/disk.h"

typedef struct Resolver {
    Disk disk;
    Arena scratch;      /* text that lasts until resolver_request is next called */
    VEC(cJSON *) trees; /* of every package.json and tsconfig.json */
    File empty;         /* what a "browser" field's `false` puts in a module's place */
    uint32_t scan_count;
} Resolver;

typedef enum Failure {
    FAILURE_NONE,
    FAILURE_NOT_FOUND,
    FAILURE_NEEDS_NODE,
    FAILURE_IS_FOLDER,
    FAILURE_NOT_EXPORTED,
    FAILURE_NO_SUCH_IMPORT,
    FAILURE_BAD_SPECIFIER,
    FAILURE_BAD_TARGET,
    FAILURE_BAD_CONFIG,
} Failure;

typedef struct Request {
    Resolver *resolver;
    const File *importer; /* NULL for code that comes from no file */
    File *folder;         /* where the search starts */
    bool is_require;
    bool is_scan; /* nothing will be loaded: see portable.c */

    Failure failure;
    const char *reason; /* a clause for a message */
} Request;

typedef enum PackageType { PACKAGE_UNTYPED, PACKAGE_MODULE, PACKAGE_COMMONJS } PackageType;

typedef struct Package {
    File *folder;
    const char *name, *main;                  /* NULL if absent, */
    const cJSON *exports, *imports, *browser; /* as are these */
    PackageType type;
    uint8_t portability; /* of what `browser` replaces: see portable.c */
} Package;

void resolver_init(Resolver *resolver);
void resolver_free(Resolver *resolver);

/* A NULL importer stands in the working directory. */
Request resolver_request(Resolver *resolver, const File *importer, bool is_require);

/* `specifier` is plain text: the caller decodes a URL. NULL means that the request has failed. */
File *resolver_find(Request *request, const char *specifier);

/* The package that a folder belongs to. NULL if there is none, or if the request has failed. */
Package *package_around(Request *request, File *folder);

/* The options of tsconfig.json that change what a TypeScript file means. */
typedef struct EmitOptions {
    bool assigns_fields, keeps_imports;
} EmitOptions;

/* For the request's importer. It may fail the request. */
EmitOptions tsconfig_emit_options(Request *request);

/* Does it start with "/", "./" or "../", or is it "." or ".."? */
bool specifier_is_path(const char *specifier);
