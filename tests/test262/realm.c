#include "tests/test262/realm.h"

#include <unistd.h>

#include "server/host/files.h"
#include "server/host/intl/intl.h"

enum { GLOBAL_ATTRIBUTES = VITRO_WRITABLE | VITRO_CONFIGURABLE };

static VitroValue print(VitroVm *vm, const VitroCall *call)
{
    Cluster *cluster = call->data;
    const char *text = vitro_to_text(vm, vitro_arg(call, 0), NULL);
    pthread_mutex_lock(&cluster->lock);
    buffer_printf(&cluster->printed, "%s\n", text ? text : "");
    pthread_mutex_unlock(&cluster->lock);
    return VITRO_UNDEFINED;
}

static VitroValue create_realm(VitroVm *vm, const VitroCall *call)
{
    return vitro_in_realm(vm, vitro_realm(vm), install_test_globals, call->data);
}

static VitroValue detach_array_buffer(VitroVm *vm, const VitroCall *call)
{
    vitro_detach(vm, vitro_arg(call, 0));
    return VITRO_NULL;
}

static VitroValue eval_script(VitroVm *vm, const VitroCall *call)
{
    return vitro_run(vm, vitro_compile(vm, vitro_arg(call, 0), "evalScript"));
}

static VitroValue collect(VitroVm *vm, const VitroCall *call)
{
    vitro_collect(vm);
    return VITRO_UNDEFINED;
}

static const VitroMethod methods[] = {
    { "createRealm", create_realm, 0, 0, 0 },
    { "detachArrayBuffer", detach_array_buffer, 1, 0, 0 },
    { "evalScript", eval_script, 1, 0, 0 },
    { "gc", collect, 0, 0, 0 },
    { 0 },
};

VitroValue install_test_globals(VitroVm *vm, void *cluster)
{
    VitroValue global = vitro_global(vm), host = vitro_object(vm);
#if VITRO_INTL
    intl_install(vm);
#endif
    vitro_define_methods(vm, host, methods, cluster);
    vitro_set(vm, host, "global", global);
    vitro_set(vm, host, "agent", agent_object(vm, cluster));
    vitro_define(vm, global, "$262", host, GLOBAL_ATTRIBUTES);
    vitro_define(vm, global, "print", vitro_function(vm, "print", print, cluster),
                 GLOBAL_ATTRIBUTES);
    return host;
}

/* URLs are paths, and every specifier names a file beside its referrer. */
static VitroValue resolve(VitroVm *vm, const char *specifier, const char *referrer, void *data)
{
    const char *slash = strrchr(referrer, '/');
    if (!slash || strncmp(specifier, "./", 2) != 0)
        return vitro_throw_error(vm, VITRO_TYPE_ERROR, "Cannot resolve '%s'", specifier);
    Buffer path = { 0 };
    buffer_printf(&path, "%.*s%s", (int)(slash - referrer), referrer, specifier + 1);
    VitroValue url = vitro_string_utf8(vm, path.bytes, path.size);
    buffer_free(&path);
    return url;
}

static VitroValue load(VitroVm *vm, const char *url, bool is_json, void *data)
{
    return file_source(vm, url, url);
}

void install_test_loader(VitroVm *vm)
{
    vitro_set_loader(vm, &(VitroLoader){ .resolve = resolve, .load = load });
}

bool run_all_jobs(VitroVm *vm)
{
    for (;;) {
        bool in_promise = false;
        if (!vitro_run_jobs(vm, &in_promise)) {
            if (!in_promise)
                return false;
            vitro_catch(vm);
            continue;
        }
        double next_ms = vitro_next_job(vm);
        if (next_ms < 0)
            return true;
        usleep((useconds_t)(MIN(next_ms, 100) * 1000));
    }
}
