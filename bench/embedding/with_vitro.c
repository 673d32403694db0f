#include <vitro.h>

#include "engine.h"

static VitroValue add(VitroVm *vm, const VitroCall *call)
{
    return vitro_number(vm, vitro_to_number(vm, vitro_arg(call, 0)) +
                                vitro_to_number(vm, vitro_arg(call, 1)));
}

Engine *engine_new(void)
{
    VitroVm *vm = vitro_new(NULL);
    vitro_set(vm, vitro_global(vm), "add", vitro_function(vm, "add", add, NULL));
    return (Engine *)vm;
}

void engine_free(Engine *engine)
{
    vitro_free((VitroVm *)engine);
}

double engine_eval(Engine *engine, const char *source)
{
    return vitro_to_number((VitroVm *)engine, vitro_eval((VitroVm *)engine, source, "bench.js"));
}

double engine_call(Engine *engine, const char *name, long count)
{
    VitroVm *vm = (VitroVm *)engine;
    VitroValue function = vitro_get(vm, vitro_global(vm), name);
    double sum = 0;
    for (long i = 0; i < count; i++) {
        VitroValue arguments[] = { vitro_number(vm, sum), vitro_number(vm, 1) };
        sum = vitro_to_number(vm, vitro_call(vm, function, VITRO_UNDEFINED, 2, arguments));
    }
    return sum;
}
