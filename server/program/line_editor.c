#include "server/program/line_editor.h"

#include <dlfcn.h>
#include <histedit.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "vm/base/utf8.h"

enum { HISTORY_SIZE = 1000 };

/* A function of libedit, once that is loaded. Each use is at the pace of a key press. */
#define EDIT(name) ((__typeof__(name) *)dlsym(RTLD_DEFAULT, #name))

struct LineEditor {
    LineHooks hooks;
    EditLine *edit; /* NULL unless on a terminal */
    History *history;
    Buffer history_path, line;
    const char *prompt;
};

static LineEditor *editor_of(EditLine *edit)
{
    void *editor = NULL;
    EDIT(el_get)(edit, EL_CLIENTDATA, &editor);
    return editor;
}

/* One at a time, so that what follows the line is left for the script. */
static bool read_byte(LineEditor *editor, char *byte)
{
    return editor->hooks.wait(editor->hooks.data) && read(STDIN_FILENO, byte, 1) == 1;
}

static int read_character(EditLine *edit, wchar_t *out)
{
    char bytes[UTF8_MAX_BYTES];
    int32_t c = UTF8_TRUNCATED;
    for (size_t size = 0; c == UTF8_TRUNCATED;) {
        if (!read_byte(editor_of(edit), &bytes[size++]))
            return -1;
        const char *cursor = bytes;
        c = utf8_decode(&cursor, bytes + size);
    }
    *out = c < 0 ? REPLACEMENT_CHARACTER : c;
    return 1;
}

static const char *current_prompt(EditLine *edit)
{
    return editor_of(edit)->prompt;
}

/* Inserts what all the names have in common; if that is nothing, lists them. */
static unsigned char offer(EditLine *edit, Completions *found)
{
    char *first = found->names.items[0], *last = VEC_LAST(&found->names);
    size_t common = 0;
    while (first[common] && first[common] == last[common])
        common++;
    common = utf8_valid_prefix(first, common);
    if (common > found->typed_size) {
        first[common] = '\0';
        EDIT(el_insertstr)(edit, first + found->typed_size);
        return CC_REFRESH;
    }
    VEC_FOR_EACH (name, &found->names)
        printf("%s%s", name == found->names.items ? "\n" : "  ", *name);
    putchar('\n');
    return CC_REDISPLAY;
}

static unsigned char complete_word(EditLine *edit, int key)
{
    LineEditor *editor = editor_of(edit);
    const LineInfo *line = EDIT(el_line)(edit);
    editor->line.size = 0;
    buffer_append(&editor->line, line->buffer, (size_t)(line->cursor - line->buffer));
    if (strspn(buffer_text(&editor->line), " ") == editor->line.size)
        return EDIT(el_insertstr)(edit, "  ") == 0 ? CC_REFRESH : CC_ERROR;
    Completions found = { 0 };
    editor->hooks.complete(editor->hooks.data, editor->line.bytes, &found);
    unsigned char result = found.names.count ? offer(edit, &found) : CC_ERROR;
    VEC_FOR_EACH (name, &found.names)
        free(*name);
    VEC_FREE(&found.names);
    return result;
}

static void load_history(LineEditor *editor)
{
    const char *path = getenv("VITRO_HISTORY"), *home = getenv("HOME");
    if (path)
        buffer_append_text(&editor->history_path, path);
    else if (home)
        buffer_printf(&editor->history_path, "%s/.vitro_history", home);
    HistEvent event;
    editor->history = EDIT(history_init)();
    EDIT(history)(editor->history, &event, H_SETSIZE, HISTORY_SIZE);
    EDIT(history)(editor->history, &event, H_SETUNIQUE, 1);
    EDIT(history)(editor->history, &event, H_LOAD, buffer_text(&editor->history_path));
}

static void start_editing(LineEditor *editor)
{
    if (!dlopen(LIBEDIT_SONAME, RTLD_LAZY | RTLD_GLOBAL)) {
        fprintf(stderr, "vitro: lines cannot be edited: %s\n", dlerror());
        return;
    }
    setlocale(LC_CTYPE, "C.UTF-8");
    load_history(editor);
    EditLine *edit = editor->edit = EDIT(el_init)("vitro", stdin, stdout, stderr);
    EDIT(el_set)(edit, EL_CLIENTDATA, editor);
    EDIT(el_set)(edit, EL_EDITOR, "emacs");
    EDIT(el_set)(edit, EL_PROMPT, current_prompt);
    EDIT(el_set)(edit, EL_GETCFN, read_character);
    EDIT(el_set)(edit, EL_HIST, EDIT(history), editor->history);
    EDIT(el_wset)
    (edit, EL_ADDFN, L"complete", L"Complete a name", complete_word); /* el_set leaks */
    EDIT(el_set)(edit, EL_BIND, "^I", "complete", NULL);
    EDIT(el_set)(edit, EL_BIND, "^R", "em-inc-search-prev", NULL);
    EDIT(el_source)(edit, NULL);
}

LineEditor *line_editor_new(const LineHooks *hooks)
{
    LineEditor *editor = MEM_NEW(LineEditor);
    editor->hooks = *hooks;
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        start_editing(editor);
    return editor;
}

void line_editor_free(LineEditor *editor)
{
    if (editor->edit) {
        EDIT(history)(editor->history, &(HistEvent){ 0 }, H_SAVE, editor->history_path.bytes);
        EDIT(history_end)(editor->history);
        EDIT(el_end)(editor->edit);
    }
    buffer_free(&editor->history_path);
    buffer_free(&editor->line);
    free(editor);
}

static bool read_edited(LineEditor *editor)
{
    int count;
    EDIT(el_set)(editor->edit, EL_PREP_TERM, 1); /* before the prompt shows, or a key may be lost */
    const char *line = EDIT(el_gets)(editor->edit, &count);
    editor->line.size = 0;
    if (!line || count <= 0) {
        dprintf(STDOUT_FILENO, "\n");
        return false;
    }
    buffer_append(&editor->line, line, strcspn(line, "\r\n"));
    if (editor->line.size)
        EDIT(history)(editor->history, &(HistEvent){ 0 }, H_ENTER, buffer_text(&editor->line));
    return true;
}

static bool read_plain(LineEditor *editor)
{
    if (isatty(STDIN_FILENO))
        dprintf(STDERR_FILENO, "%s", editor->prompt);
    char byte = 0;
    editor->line.size = 0;
    while (read_byte(editor, &byte) && byte != '\n') {
        if (byte != '\r')
            buffer_append_byte(&editor->line, byte);
    }
    return byte == '\n' || editor->line.size;
}

const char *line_editor_read(LineEditor *editor, const char *prompt)
{
    editor->prompt = prompt;
    return (editor->edit ? read_edited : read_plain)(editor) ? buffer_text(&editor->line) : NULL;
}
