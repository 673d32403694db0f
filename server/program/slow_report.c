#include "server/program/slow_report.h"

#include <ctype.h>

enum { SITES_SHOWN = 20 }; /* of each sort */

typedef struct Report {
    Vm *vm;
    FILE *stream;
    int counts[2]; /* by whether they are deoptimizations */
} Report;

/* Names are the program's own text, which must not steer a terminal. */
static void print_line(FILE *stream, Buffer *line)
{
    for (size_t i = 0; i < line->size; i++) {
        if (iscntrl((unsigned char)line->bytes[i]))
            line->bytes[i] = '?';
    }
    fprintf(stream, "%s\n", buffer_text(line));
    line->size = 0;
}

static void print_site(void *data, const SlowSite *site)
{
    Report *report = data;
    int rank = report->counts[site->is_deoptimization]++;
    if (!rank)
        fputs(site->is_deoptimization ? "    times  deoptimization\n"
                                      : "    calls  megamorphic site\n",
              report->stream);
    if (rank >= SITES_SHOWN)
        return;
    Buffer line = { 0 };
    buffer_printf(&line, "%9u  ", site->count);
    debug_describe_slow_site(report->vm, site, &line);
    print_line(report->stream, &line);
    const Buffer *names = &site->targets;
    for (size_t at = 0; at < names->size; at += strlen(names->bytes + at) + 1)
        buffer_printf(&line, "%s%s", at ? " | " : "           ", names->bytes + at);
    if (line.size)
        print_line(report->stream, &line);
    buffer_free(&line);
}

void slow_report_print(Vm *vm, FILE *stream)
{
    Report report = { .vm = vm, .stream = stream };
    debug_visit_slow_sites(vm, print_site, &report);
    if (!report.counts[0] && !report.counts[1])
        fputs("No deoptimizations, and no megamorphic sites.\n", stream);
}
