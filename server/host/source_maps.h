/* source_maps.h: puts the original places in the stacks and reports of generated code. */
#pragma once
#include <vitro.h>

/* Maps and sources are read from data: URLs and local files, when a stack is first printed. */
void install_source_maps(VitroVm *vm);
