/* Loads the input as the text of a data: URL, so that no file is read, and looks up each mapping
 * in both directions. */
#include "server/source_map/source_map.h"
#include "tests/fuzz/fuzz.h"
#include "vm/base/buffer.h"

static void check_mapping(SourceMap *map, const Mapping *mapping)
{
    REQUIRE(mapping->source >= -1 && mapping->source < (int)map->sources.count);
    REQUIRE(mapping->generated.line >= 0 && mapping->generated.column >= 0);
    const Mapping *found = source_map_find_original(map, mapping->generated);
    REQUIRE(!found || position_compare(found->generated, mapping->generated) == 0);
    if (mapping->source < 0)
        return;
    found = source_map_find_generated(map, mapping->source, mapping->original);
    REQUIRE(found && position_compare(found->original, mapping->original) == 0);
}

static void check_url(const char *prefix, const uint8_t *data, size_t size)
{
    SourceMap map = { 0 };
    Buffer url = { 0 };
    buffer_append_text(&url, prefix);
    buffer_append(&url, data, size);
    if (source_map_load(&map, "/app/out/a.js", buffer_text(&url)))
        REQUIRE(!map.mappings.count && !map.sources.count);
    VEC_FOR_EACH (mapping, &map.mappings)
        check_mapping(&map, mapping);
    source_map_free(&map);
    buffer_free(&url);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_url("data:application/json,", data, size);
    check_url("data:application/json;base64,", data, size);
    return 0;
}
