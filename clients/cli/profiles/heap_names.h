/* heap_names.h: a heap graph's classes, functions and variables, as the user's source names them.
 * A `char *` result is the caller's. */
#pragma once
#include "clients/cli/core/sources/scripts.h"
#include "clients/cli/profiles/heap_graph.h"

/* Objects are grouped by their class's name, and all else by its type, in parentheses. */
typedef struct HeapClasses {
    TextList names;    /* sorted */
    uint32_t *of_node; /* an index of those */
} HeapClasses;

HeapClasses heap_classes_find(Debugger *debugger, const HeapGraph *graph);
void heap_classes_free(HeapClasses *classes);

/* Its index, or -1. */
int heap_class_named(const HeapClasses *classes, const char *name);

/* Where a function, or an object's class, is defined. False if the snapshot does not say. */
bool heap_node_location(Debugger *debugger, const HeapGraph *graph, uint32_t node, Location *out);

/* The original name of a context's variable if that is certain, and otherwise `generated`. */
char *heap_variable_name(Debugger *debugger, const HeapGraph *graph, uint32_t context,
                         const char *generated);
