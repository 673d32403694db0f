#include "vm/api/api.h"

void api_scopes_open(Vm *vm)
{
    Api *api = vm->api;
    if (!api->scopes) {
        api->scopes = MEM_NEW(ApiScopes);
        list_link(&api->all_scopes, &api->scopes->link);
    }
    VEC_PUSH(&api->scopes->starts, api->scopes->kept.count);
}

void api_scopes_free(Vm *vm, ApiScopes *scopes)
{
    if (!scopes)
        return;
    list_unlink(&vm->api->all_scopes, &scopes->link);
    VEC_FREE(&scopes->kept);
    VEC_FREE(&scopes->starts);
    free(scopes);
}

void api_scopes_close(Vm *vm, uint32_t depth)
{
    ApiScopes *scopes = vm->api->scopes;
    if (!depth) {
        api_scopes_free(vm, scopes);
        vm->api->scopes = NULL;
    } else if (scopes && depth < scopes->starts.count) {
        scopes->kept.count = scopes->starts.items[depth];
        scopes->starts.count = depth;
    }
}

void api_scopes_keep(Vm *vm, Value value)
{
    USE_RESERVE(&vm->memory_reserve);
    if (value_is_cell(value))
        VEC_PUSH(&vm->api->scopes->kept, value);
}

void api_scopes_trace(Tracer *tracer, const List *all)
{
    LIST_FOR_EACH (ApiScopes, scopes, all, link)
        tracer_visit_range(tracer, scopes->kept.items, scopes->kept.count);
}

void vitro_open_scope(VitroVm *api_vm)
{
    USE_VM(api_vm);
    api_scopes_open(vm);
}

VitroValue vitro_close_scope(VitroVm *api_vm, VitroValue result)
{
    Vm *vm = vm_from_api(api_vm);
    if (vm->api->scopes)
        api_scopes_close(vm, vm->api->scopes->starts.count - 1);
    return result ? api_result(vm, (Value)result) : result;
}
