/* source_map.h: source maps (ECMA-426), plain or in sections. A zeroed SourceMap is empty. */
#pragma once
#include "vm/base/vec.h"

/* From 0, with columns in UTF-16 units, as in maps and on the wire. */
typedef struct Position {
    int line, column;
} Position;

static inline int position_compare(Position a, Position b)
{
    return a.line != b.line ? (a.line > b.line) - (a.line < b.line)
                            : (a.column > b.column) - (a.column < b.column);
}

typedef struct Mapping {
    Position generated, original;
    int source; /* an index of `sources`, or -1 for code that has no original */
    int name;   /* an index of `names`, or -1 */
} Mapping;

typedef VEC(const Mapping *) MappingList;

/* One that a map lists several times, or in several sections, is here once. */
typedef struct MapSource {
    char *address;           /* see address.h */
    char *content;           /* NULL if the map does not carry it */
    bool is_ignored;         /* `ignoreList` calls it a library's */
    MappingList by_original; /* filled on demand: see source_map_mappings_of */
} MapSource;

typedef struct SourceMap {
    VEC(MapSource) sources;
    VEC(char *) names;
    VEC(Mapping) mappings; /* in generated order */
} SourceMap;

/* Reads the map that a script's sourceMappingURL names: a data: URL or a local file, never the
 * network. `script` is the script's address. Returns NULL, or what is wrong; the map is then empty.
 */
const char *source_map_load(SourceMap *map, const char *script, const char *url);
void source_map_free(SourceMap *map);

/* The index of the first mapping at or after a generated position; the count if there is none. */
uint32_t source_map_seek(const SourceMap *map, Position generated);

/* The mapping that covers a generated position, or NULL if it has no original. */
const Mapping *source_map_find_original(const SourceMap *map, Position generated);

/* The mappings into one source, in original order and then in generated order. */
const MappingList *source_map_mappings_of(SourceMap *map, int source);

/* The index in that list of the first at or after an original position; the count if none is. */
uint32_t mapping_list_seek(const MappingList *list, Position original);

/* The first code at or after an original position, or NULL. */
const Mapping *source_map_find_generated(SourceMap *map, int source, Position original);
