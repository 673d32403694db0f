/* source_maps.c: asks the embedder where generated code came from, when a stack is printed. */
#include "vm/api/classes.h"
#include "vm/core/runtime/stack_trace.h"

/* Script.source_map is an instance with one of these, or null if the script's map is unusable. */
typedef struct OpenMap {
    VitroSourceMaps reader;
    void *map;
} OpenMap;

static void close_map(void *pointer)
{
    OpenMap *open = pointer;
    open->reader.close(open->map);
    free(open);
}

static const VitroClass open_map_class = { .name = "SourceMap", .finalize = close_map };

static Value open_map(Vm *vm, const Script *script)
{
    const VitroSourceMaps *reader = &vm->api->source_maps;
    Buffer url = { 0 }, map_url = { 0 };
    string_append_utf8(vm, script->source_url ?: script->url, &url);
    string_append_utf8(vm, script->source_mapping_url, &map_url);
    LEAVE_SCRIPT(vm);
    void *map = reader->open(buffer_text(&url), buffer_text(&map_url), reader->data);
    buffer_free(&url);
    buffer_free(&map_url);
    if (!map)
        return VALUE_NULL;
    OpenMap *open = MEM_NEW(OpenMap);
    *open = (OpenMap){ *reader, map };
    return VALUE(host_object_new(vm, &open_map_class, NULL, open));
}

static bool find_original(Vm *vm, Script *script, uint32_t position, bool wants_text,
                          OriginalPlace *out)
{
    if (!script->source_map)
        HEAP_SET(vm, script, source_map, open_map(vm, script));
    if (script->source_map == VALUE_NULL)
        return false;
    const OpenMap *open = AS(HostObject, script->source_map)->pointer;
    LineColumn where = script_locate(vm, script, position);
    VitroPlace place = { .line = where.line, .column = where.column };
    LEAVE_SCRIPT(vm);
    NEED_OR(open->reader.find(open->map, &place, wants_text), false);
    *out = (OriginalPlace){
        place.url, { place.line, place.column }, place.name, place.text, place.text_size
    };
    return true;
}

void vitro_set_source_maps(VitroVm *api_vm, const VitroSourceMaps *reader)
{
    Vm *vm = vm_from_api(api_vm);
    vm->api->source_maps = *reader;
    vm->find_original = find_original;
}
