#include "clients/cli/output/ranking.h"

enum { ROWS = 10 };

static int by_name(const void *a, const void *b)
{
    return strcmp(((const RankingEntry *)a)->name, ((const RankingEntry *)b)->name);
}

static int by_amount(const void *a, const void *b)
{
    const RankingEntry *left = a, *right = b;
    return (left->amount < right->amount) - (left->amount > right->amount) ?: by_name(a, b);
}

/* Returns the sum of the amounts. */
static double merge_and_sort(Ranking *ranking)
{
    RankingEntry *entries = ranking->entries.items;
    uint32_t kept = 0;
    double total = 0;
    if (!entries)
        return 0;
    qsort(entries, ranking->entries.count, sizeof *entries, by_name);
    VEC_FOR_EACH (entry, &ranking->entries) {
        total += entry->amount;
        if (kept && by_name(entry, &entries[kept - 1]) == 0) {
            entries[kept - 1].amount += entry->amount;
            entries[kept - 1].count += entry->count;
            free(entry->name);
        } else {
            entries[kept++] = *entry;
        }
    }
    qsort(entries, ranking->entries.count = kept, sizeof *entries, by_amount);
    return total;
}

void ranking_finish(Ranking *ranking, Record *record, RankingColumns columns)
{
    double total = merge_and_sort(ranking);
    say_styled(record, STYLE_FAINT, "%6s %12s %9s  %s\n", "share", columns.amount, columns.count,
               columns.name);
    json_begin_array(&record->json, "top");
    VEC_FOR_EACH (entry, &ranking->entries) {
        if (entry < ranking->entries.items + ROWS && entry->amount > 0) {
            say(record, "%5.1f%% %12.0f %9.0f  %s\n", 100 * entry->amount / total, entry->amount,
                entry->count, entry->name);
            json_begin_object(&record->json, NULL);
            json_text(&record->json, columns.name, entry->name);
            json_number(&record->json, columns.amount, entry->amount);
            json_number(&record->json, columns.count, entry->count);
            json_end_object(&record->json);
        }
        free(entry->name);
    }
    json_end_array(&record->json);
    VEC_FREE(&ranking->entries);
}
