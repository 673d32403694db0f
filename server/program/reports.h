/* reports.h: the profiles that the program records and writes by itself, with no client. */
#pragma once
#include <stdint.h>
#include <vitro.h>

typedef enum ReportKind { REPORT_CPU, REPORT_COVERAGE, REPORT_HEAP, REPORT_COUNT } ReportKind;

typedef struct ReportOptions {
    const char *paths[REPORT_COUNT]; /* NULL where none is wanted */
    uint32_t interval_us;            /* 0 for the default */
    bool lists_slow_sites;
} ReportOptions;

typedef struct Reports Reports;

bool reports_are_wanted(const ReportOptions *options);

/* Both say on stderr why they fail. A folder that cannot be written fails at the start. */
Reports *reports_start(VitroVm *vm, const ReportOptions *options);
bool reports_finish(Reports *reports);
