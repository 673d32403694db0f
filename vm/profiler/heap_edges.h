/* heap_edges.h: a cell's references under the names that a programmer knows them by.
 * An object's properties and elements are its own, whichever cells store them. */
#pragma once
#include "vm/core/objects/function.h"

/* In the order of a snapshot's table. */
typedef enum EdgeType {
    EDGE_CONTEXT,
    EDGE_ELEMENT,
    EDGE_PROPERTY,
    EDGE_INTERNAL,
    EDGE_HIDDEN,
    EDGE_SHORTCUT,
    EDGE_WEAK,
} EdgeType;

typedef struct Edge {
    EdgeType type;
    const Cell *target;
    /* An element or a hidden edge has an index. The others have one of the two names. */
    uint32_t index;
    const Cell *key;   /* a String or a Symbol */
    const char *label; /* a constant */
} Edge;

typedef void EdgeVisitor(const Edge *edge, void *data);

/* Allocates no cells. A NULL cell stands for the roots. */
void heap_edges_visit(Vm *vm, Cell *cell, EdgeVisitor *visit, void *data);
