#include "server/host/intl/icu/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#define QUOTE(name) #name

IcuFunctions icu;

/* Empty unless loading has failed. */
static char problem[256];

static void *check(void *found)
{
    if (!found && !*problem)
        snprintf(problem, sizeof problem, "%s", dlerror());
    return found;
}

/* The common library, libicuuc, is found through this one, which depends on it. */
static void load(void)
{
    void *library = check(dlopen("libicui18n.so." U_ICU_VERSION_SHORT, RTLD_LAZY | RTLD_LOCAL));
    if (!library)
        return;
#define X(name) icu.name = check(dlsym(library, QUOTE(name)));
    ICU_FUNCTIONS(X)
#undef X
}

bool icu_load(VitroVm *vm)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (*problem)
        vitro_throw_error(vm, VITRO_ERROR,
                          "Locales and international host names need ICU " U_ICU_VERSION_SHORT
                          ", which cannot be loaded: %s",
                          problem);
    return !*problem;
}
