/* ranking.h: totals by name, and a short table of the largest. A zeroed Ranking is empty. */
#pragma once
#include "clients/cli/output/output.h"

typedef struct RankingEntry {
    char *name;
    double amount, count;
} RankingEntry;

typedef struct Ranking {
    VEC(RankingEntry) entries;
} Ranking;

/* The headings, which are also the members in JSON. */
typedef struct RankingColumns {
    const char *amount, *count, *name;
} RankingColumns;

/* Takes `name` over. */
static inline void ranking_add(Ranking *ranking, char *name, double amount, double count)
{
    VEC_PUSH(&ranking->entries, (RankingEntry){ name, amount, count });
}

/* Says the table and writes the member `top`, then frees the ranking. */
void ranking_finish(Ranking *ranking, Record *record, RankingColumns columns);
