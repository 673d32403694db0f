/* planted_plugin.c: a library that says so when it is loaded. */
#include <stdio.h>

__attribute__((constructor)) static void announce(void)
{
    fputs("The planted library was loaded.\n", stderr);
}
