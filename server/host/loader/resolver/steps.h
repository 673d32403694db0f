/* steps.h: what the resolver's own files share.
 * A step that gives NULL has either failed the request, which is final, or merely found nothing. */
#pragma once
#include "protocol/json.h"
#include "server/host/loader/resolver/resolver.h"

/* Each gives NULL. The first failure stands. */
void *request_fail(Request *request, Failure failure, const char *format, ...) PRINTF_LIKE(3);
void *request_fail_for_node(Request *request);

/* Text in the resolver's scratch memory. */
char *request_format(Request *request, const char *format, ...) PRINTF_LIKE(2);

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* ---- paths.c ---- */

typedef enum Guess {
    GUESS_NOTHING,    /* as an import in JavaScript */
    GUESS_JAVASCRIPT, /* as require: an extension, or a folder's main file */
    GUESS_TYPESCRIPT, /* the same, and a TypeScript file before any other */
} Guess;

/* A file, never a folder. */
File *path_find(Request *request, File *folder, const char *path, Guess guess);

/* The same, but finding nothing fails the request, with a hint if more guessing would have helped.
 */
File *path_need(Request *request, File *folder, const char *path, Guess guess);

/* ---- config_files.c ---- */

/* A JSON object, which the resolver owns. */
const cJSON *config_read(Request *request, const File *file, bool allows_comments);

/* The package whose package.json is in this very folder. */
Package *package_at(Request *request, File *folder);

/* As package_around, but looks past a package.json that only gives a build's folder its "type",
 * and fails no request. */
Package *package_owning(const Request *request, File *folder);

/* ---- packages.c ---- */

/* Looks for a bare specifier in the package around `folder`, then in each node_modules above. */
File *packages_find(Request *request, File *folder, const char *specifier);

bool is_node_module_name(const char *specifier);

/* ---- subpaths.c ---- */

/* `subpath` is "." or starts with "./"; `specifier` starts with "#". Each finds or fails. */
File *exports_find(Request *request, Package *package, const char *subpath);
File *imports_find(Request *request, Package *package, const char *specifier);

/* The member of `map` whose key is `text`, or else the most specific pattern that matches it.
 * `star` gets what the pattern's "*" stands for, or NULL. */
const cJSON *pattern_find(Request *request, const cJSON *map, const char *text, const char **star);
const char *pattern_fill(Request *request, const char *target, const char *star);

/* ---- portable.c ---- */

/* Might this file, or one that it loads, use what only Node has? */
bool file_needs_node(Request *request, File *file);

/* What the "browser" field puts in the place of a bare specifier, or NULL. */
File *browser_replace_specifier(Request *request, const char *specifier);

/* The file, or what its package's "browser" field puts in its place. */
File *browser_replace_file(Request *request, File *file);

/* ---- tsconfig.c ---- */

/* Looks for a bare specifier by `paths` and `baseUrl`. */
File *tsconfig_find(Request *request, const char *specifier);

/* ---- resolver.c ---- */

/* As resolver_find, but takes it that missing files are still missing. */
File *specifier_find(Request *request, const char *specifier);

/* How the request's importer may shorten a path into a package, or to a file of its own. */
Guess request_guess(const Request *request, bool is_own);
