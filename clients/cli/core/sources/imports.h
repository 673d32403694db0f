/* imports.h: follows an import to the variable behind it, among the sources of one bundle. */
#pragma once
#include "clients/cli/core/sources/viewpoint.h"

/* The statement that made an import's binding. */
const ModuleLink *import_link(const Outline *outline, const Binding *binding);

/* The variable that `module`, as the view's original spells it, exports as `name`. Moves the view
 * to the source that declares it. NULL if that is not one source of this map for certain. */
const Binding *import_follow(Viewpoint *view, Slice module, Slice name);
