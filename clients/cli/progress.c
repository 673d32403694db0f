#include "clients/cli/progress.h"

#include <unistd.h>

enum { MEGABYTE = 1 << 20 };

void progress_draw(Session *session, double share, const char *stage)
{
    static const char bar[] = "##############################";
    int width = (int)strlen(bar);
    if (session->output.json || !isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r[%-*.*s] %s\033[K", width, (int)(MAX(MIN(share, 1), 0) * width), bar, stage);
    session->shows_progress = true;
}

void progress_follow_connection(Session *session)
{
    size_t received, expected = connection_arriving(session->connection, &received);
    if (session->snapshot)
        return;
    if (expected < MEGABYTE)
        return progress_erase(session);
    AUTO_TEXT *stage = text_format("receiving %zu MB", expected / MEGABYTE);
    progress_draw(session, (double)received / (double)expected, stage);
}

void progress_erase(Session *session)
{
    if (session->shows_progress)
        fputs("\r\033[K", stderr);
    session->shows_progress = false;
}
