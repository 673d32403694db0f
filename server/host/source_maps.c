#include "server/host/source_maps.h"

#include "server/host/files.h"
#include "server/source_map/address.h"
#include "server/source_map/source_map.h"
#include "vm/base/url.h"

typedef struct StackMap {
    SourceMap map;
    Buffer url; /* of the last answer */
} StackMap;

/* A map that is missing or broken is no reason to lose the stack, so it is passed over in silence.
 */
static void *open_map(const char *url, const char *map_url, void *data)
{
    StackMap *stack_map = MEM_NEW(StackMap);
    char *script = address_of_url(url);
    const char *problem = source_map_load(&stack_map->map, script, map_url);
    free(script);
    if (!problem)
        return stack_map;
    free(stack_map);
    return NULL;
}

static void close_map(void *pointer)
{
    StackMap *stack_map = pointer;
    source_map_free(&stack_map->map);
    buffer_free(&stack_map->url);
    free(stack_map);
}

static void find_text(MapSource *source, VitroPlace *place)
{
    Buffer file = { 0 };
    if (!source->content && address_read(source->address, &file))
        source->content = buffer_text(&file);
    else
        buffer_free(&file);
    const char *line =
        source->content ? source->content + byte_order_mark_size(source->content) : NULL;
    for (uint32_t i = 0; line && i < place->line; i++) {
        line += strcspn(line, "\r\n");
        line = *line ? line + 1 + (line[0] == '\r' && line[1] == '\n') : NULL;
    }
    place->text = line;
    place->text_size = line ? strcspn(line, "\r\n") : 0;
}

static bool find_place(void *pointer, VitroPlace *place, bool wants_text)
{
    StackMap *stack_map = pointer;
    SourceMap *map = &stack_map->map;
    Position generated = { (int)place->line, (int)place->column };
    const Mapping *mapping = NEED_OR(source_map_find_original(map, generated), false);
    MapSource *source = &map->sources.items[mapping->source];
    stack_map->url.size = 0;
    if (*source->address == '/')
        url_append_for_path(&stack_map->url, source->address);
    else
        buffer_append_text(&stack_map->url, source->address);
    bool is_named = mapping->name >= 0 && position_compare(mapping->generated, generated) == 0;
    *place = (VitroPlace){
        .line = (uint32_t)mapping->original.line,
        .column = (uint32_t)mapping->original.column,
        .url = buffer_text(&stack_map->url),
        .name = is_named ? map->names.items[mapping->name] : NULL,
    };
    if (wants_text)
        find_text(source, place);
    return true;
}

void install_source_maps(VitroVm *vm)
{
    vitro_set_source_maps(vm, &(VitroSourceMaps){ open_map, find_place, close_map, NULL });
}
