#include "server/source_map/source_map.h"

uint32_t source_map_seek(const SourceMap *map, Position generated)
{
    uint32_t low = 0, high = map->mappings.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (position_compare(map->mappings.items[middle].generated, generated) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Mapping *source_map_find_original(const SourceMap *map, Position generated)
{
    uint32_t after = source_map_seek(map, (Position){ generated.line, generated.column + 1 });
    const Mapping *mapping = after ? &map->mappings.items[after - 1] : NULL;
    return mapping && mapping->generated.line == generated.line && mapping->source >= 0 ? mapping
                                                                                        : NULL;
}

static int compare_originals(const void *left, const void *right)
{
    const Mapping *a = *(const Mapping *const *)left, *b = *(const Mapping *const *)right;
    return position_compare(a->original, b->original) ?: (a > b) - (a < b);
}

const MappingList *source_map_mappings_of(SourceMap *map, int source)
{
    MappingList *list = &map->sources.items[source].by_original;
    if (list->items)
        return list;
    VEC_RESERVE(list, 1);
    VEC_FOR_EACH (mapping, &map->mappings) {
        if (mapping->source == source)
            VEC_PUSH(list, mapping);
    }
    qsort(list->items, list->count, sizeof *list->items, compare_originals);
    return list;
}

uint32_t mapping_list_seek(const MappingList *list, Position original)
{
    uint32_t low = 0, high = list->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (position_compare(list->items[middle]->original, original) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Mapping *source_map_find_generated(SourceMap *map, int source, Position original)
{
    const MappingList *list = source_map_mappings_of(map, source);
    uint32_t index = mapping_list_seek(list, original);
    return index < list->count ? list->items[index] : NULL;
}
