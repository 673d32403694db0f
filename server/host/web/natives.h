/* natives.h: the C functions that this folder's JavaScript finds on `host`. Only that calls them,
 * with arguments that it has converted. Their data is the ScriptHost. */
#pragma once
#include <vitro.h>

extern const VitroMethod url_natives[], random_natives[];
