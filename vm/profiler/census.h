/* census.h: the live cells in order of address, each with an id that it keeps for life and that no
 * other cell ever gets. It holds the cells weakly. */
#pragma once
#include "vm/core/vm.h"
#include "vm/profiler/heap_profile.h"

/* Ids are odd, as clients expect of script objects. Those below this one are for the roots. */
enum { CENSUS_FIRST_ID = 5, CENSUS_ID_STEP = 2, CENSUS_ABSENT = UINT32_MAX };

struct Census {
    VEC(Cell *) cells;
    uint32_t *ids;
    uint32_t next_id;
    uint32_t hints[1024]; /* by a hash of a page: where its cells were last found to begin */
};

/* Collects, and counts what is left. */
void census_update(Vm *vm, Census *census);

/* CENSUS_ABSENT for a cell that is newer than the last update. */
uint32_t census_index_of(Census *census, const Cell *cell);

/* NULL if there is none, or none any more. */
Cell *census_find_id(const Census *census, uint32_t id);
