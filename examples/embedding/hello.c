/* A whole embedding, debugger included: hello [ADDRESS] waits there for a client. */
#include <stdio.h>
#include <vitro-server.h>

static VitroValue print(VitroVm *vm, const VitroCall *call)
{
    const char *text = vitro_to_text(vm, vitro_arg(call, 0), NULL);
    return vitro_bool(text && puts(text) >= 0);
}

int main(int argc, char **argv)
{
    VitroVm *vm = vitro_new(NULL);
    VitroInspectOptions debug = { .start = VITRO_START_BREAK, .listen.address = argv[argc - 1] };
    VitroInspector *inspector = argc > 1 ? vitro_inspect(vm, &debug, NULL) : NULL;
    vitro_set(vm, vitro_global(vm), "print", vitro_function(vm, "print", print, NULL));
    vitro_eval(vm, "const answer = 6 * 7;\nprint(`The answer is ${answer}`);", "hello.js");
    if (!vitro_run_jobs(vm, NULL))
        puts(vitro_report(vm, vitro_catch(vm)));
    vitro_inspector_close(inspector);
    vitro_free(vm);
}
