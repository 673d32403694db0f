#include "clients/cli/terminal/prompt.h"

#include <histedit.h>
#include <locale.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "clients/cli/commands/completion.h"
#include "clients/cli/commands/interpreter.h"
#include "clients/cli/commands/table.h"
#include "clients/cli/core/motion/motion.h"
#include "clients/cli/core/target/waiting.h"

enum { HISTORY_SIZE = 1000, MOST_MATCHES_SHOWN = 200 };

typedef struct Prompt {
    Reader reader;
    EditLine *editor;
    History *history;
    char *history_path; /* NULL for none */
    char *label;
    char *repeated; /* what an empty line runs */
    bool was_cancelled;
} Prompt;

static Prompt *prompt_of(EditLine *editor)
{
    void *prompt;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt;
}

static char *get_label(EditLine *editor)
{
    return prompt_of(editor)->label;
}

/* False if Ctrl-C cancels the line, which it does unless there is a running program to pause. */
static bool await_key(Prompt *prompt)
{
    Session *session = prompt->reader.session;
    for (bool has_key = false; !has_key;) {
        session->output.prompt_showing = true;
        has_key = wait_beside(session->debugger, STDIN_FILENO, !motion_has_news(session->debugger));
        prompt->was_cancelled =
            session->debugger->is_interrupted && session->debugger->target.state != TARGET_RUNNING;
        interpreter_idle(session);
        output_flush();
        if (!session->output.prompt_showing)
            el_set(prompt->editor, EL_REFRESH);
        session->output.prompt_showing = false;
        if (prompt->was_cancelled || session->is_leaving)
            return false;
    }
    return true;
}

/* Returns 1 for a character, 0 at the end of input and -1 to abandon the line. */
static int read_character(EditLine *editor, wchar_t *character)
{
    mbstate_t state = { 0 };
    for (char byte;;) {
        if (!await_key(prompt_of(editor)))
            return -1;
        if (read(STDIN_FILENO, &byte, 1) != 1)
            return 0;
        size_t length = mbrtowc(character, &byte, 1, &state);
        if (length == (size_t)-1)
            state = (mbstate_t){ 0 };
        else if (length != (size_t)-2)
            return 1;
    }
}

static void show_matches(const TextList *matches)
{
    struct winsize window = { 0 };
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    int width = 0, count = MIN(matches->count, MOST_MATCHES_SHOWN);
    for (int i = 0; i < count; i++)
        width = MAX(width, (int)strlen(matches->items[i]) + 2);
    int columns = MAX((window.ws_col ?: 80) / width, 1);
    for (int i = 0; i < count; i++)
        printf("%s%-*s", i % columns ? "" : "\n", width - 1, matches->items[i]);
    if (matches->count > MOST_MATCHES_SHOWN)
        printf("\n(%u more)", matches->count - MOST_MATCHES_SHOWN);
    putchar('\n');
}

static unsigned char complete(EditLine *editor, int key)
{
    const LineInfo *info = el_line(editor);
    AUTO_TEXT *line = text_format("%.*s", (int)(info->cursor - info->buffer), info->buffer);
    AUTO_LIST(matches);
    size_t typed = strlen(completion_find(prompt_of(editor)->reader.session, line, &matches));
    if (!matches.count)
        return CC_ERROR;
    const char *first = matches.items[0], *last = VEC_LAST(&matches);
    size_t common = typed;
    while (first[common] && first[common] == last[common])
        common++;
    while (common > typed && (first[common] & 0xC0) == 0x80)
        common--;
    if (common == typed && matches.count > 1) {
        show_matches(&matches);
        return CC_REDISPLAY;
    }
    AUTO_TEXT *addition = text_format("%.*s", (int)(common - typed), first + typed);
    el_insertstr(editor, addition);
    return CC_REFRESH;
}

static void remember(Prompt *prompt, const char *line, int depth)
{
    const char *arguments;
    const Command *command = depth ? NULL : command_find(line, &arguments);
    HistEvent event;
    history(prompt->history, &event, H_ENTER, line);
    free(prompt->repeated);
    prompt->repeated = NULL;
    /* A location names where to start, so a repeat goes on from there. */
    if (command && command->flags & REPEATS) {
        bool goes_on = command->completer == COMPLETE_LOCATION && !text_equals(arguments, "-");
        prompt->repeated = mem_copy_text(goes_on ? command->name : line);
    }
}

static bool read_line(Reader *reader, int depth, Buffer *line)
{
    Prompt *prompt = (Prompt *)reader;
    free(prompt->label);
    prompt->label = depth ? text_format("%*s> ", 2 * depth, "") : mem_copy_text("(vitro-dbg) ");
    prompt->was_cancelled = false;
    output_flush();
    el_resize(prompt->editor);
    el_set(prompt->editor, EL_PREP_TERM,
           1); /* before the prompt shows, or a quick key is misread */
    int count;
    const char *typed = el_gets(prompt->editor, &count);
    if (!typed) {
        puts(prompt->was_cancelled ? "^C" : "");
        return prompt->was_cancelled && (!depth || fail(reader->session->debugger, "Interrupted"));
    }
    AUTO_TEXT *text = text_trimmed(typed, strchr(typed, 0));
    if (*text)
        remember(prompt, text, depth);
    buffer_append_text(line, *text ? text : prompt->repeated ?: "");
    return true;
}

static char *find_history_path(void)
{
    const char *chosen = getenv("VITRO_DBG_HISTORY"), *home = getenv("HOME");
    if (chosen)
        return *chosen ? mem_copy_text(chosen) : NULL;
    return home ? text_format("%s/.vitro_dbg_history", home) : NULL;
}

static void open_editor(Prompt *prompt)
{
    HistEvent event;
    prompt->history = history_init();
    history(prompt->history, &event, H_SETSIZE, HISTORY_SIZE);
    history(prompt->history, &event, H_SETUNIQUE, 1);
    if (prompt->history_path)
        history(prompt->history, &event, H_LOAD, prompt->history_path);
    EditLine *editor = prompt->editor = el_init("vitro-dbg", stdin, stdout, stderr);
    el_set(editor, EL_CLIENTDATA, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_PROMPT, get_label);
    el_set(editor, EL_HIST, history, prompt->history);
    el_set(editor, EL_GETCFN, read_character);
    /* The narrow form leaks its copies of these. */
    el_wset(editor, EL_ADDFN, L"complete", L"Complete the word before the cursor", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_source(editor, NULL);
}

void prompt_run(Session *session)
{
    Prompt prompt = { .reader = { read_line, session, NULL, 0 },
                      .history_path = find_history_path() };
    /* Commands are UTF-8 even where the environment names no locale. */
    if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1)
        setlocale(LC_CTYPE, "C.UTF-8");
    open_editor(&prompt);
    interpreter_converse(&prompt.reader);
    HistEvent event;
    if (prompt.history_path)
        history(prompt.history, &event, H_SAVE, prompt.history_path);
    el_end(prompt.editor);
    history_end(prompt.history);
    free(prompt.history_path);
    free(prompt.label);
    free(prompt.repeated);
}
