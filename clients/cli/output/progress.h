/* progress.h: a bar on standard error for long work, if that is a terminal and a person reads it.
 * The next record erases it. */
#pragma once
#include "clients/cli/output/output.h"
#include "clients/cli/wire/connection.h"

void progress_draw(Output *output, double share, const char *stage);

/* Draws the bar if a long message is arriving. */
void progress_follow_connection(Output *output, const Connection *connection);
