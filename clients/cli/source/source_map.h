/* source_map.h: source maps (ECMA-426), plain or in sections. Positions count from 0. */
#pragma once
#include "clients/cli/source/source_file.h"

typedef struct Mapping {
    Position generated;
    int source; /* an index of `sources`, or -1 for code that has no original */
    Position original;
} Mapping;

typedef struct SourceMap {
    VEC(SourceFile) sources;
    VEC(Mapping) mappings; /* in generated order */
} SourceMap;

/* Reads the map that `url` names, a data: URL or a file, for the script at `script_path`.
 * Returns NULL or what is wrong; the map is then empty. */
const char *source_map_load(SourceMap *map, const char *script_path, const char *url);
void source_map_free(SourceMap *map);

/* The mapping that covers a generated position, or NULL if it has no original. */
const Mapping *source_map_find_original(const SourceMap *map, Position generated);

/* The first code at or after an original position, or NULL. */
const Mapping *source_map_find_generated(const SourceMap *map, int source, Position original);
