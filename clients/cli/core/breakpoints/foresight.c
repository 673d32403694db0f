#include "clients/cli/core/breakpoints/foresight.h"

#include <sys/stat.h>

#include "clients/cli/syntax/tokens.h"
#include "server/source_map/address.h"

enum { MOST_FILES = 2000 };

static void add_file(const char *from, Slice specifier, TextList *files)
{
    static const char *const endings[] = { "", ".js", ".cjs", ".ts", "/index.js", "/index.ts" };
    for (size_t i = 0; i < COUNT_OF(endings) && files->count < MOST_FILES; i++) {
        AUTO_TEXT *name = text_format("%.*s%s", SLICE_ARGUMENTS(specifier), endings[i]);
        AUTO_TEXT *path = path_resolve(from, name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && !text_list_has(files, path))
            VEC_PUSH(files, mem_copy_text(path));
    }
}

static void add_files_named_in(const char *path, const char *text, TextList *files)
{
    for (Tokens tokens = tokens_first(text); tokens.kind != TOKEN_END;) {
        bool may_load = slice_is_among(tokens_slice(&tokens), "require import from");
        tokens_next(&tokens);
        if (may_load)
            tokens_take(&tokens, "(");
        if (may_load && tokens.kind == TOKEN_LITERAL && tokens.start[1] == '.')
            add_file(path, (Slice){ tokens.start + 1, tokens.end - tokens.start - 2 }, files);
    }
}

static bool defines(const char *file, const char *text, const char *path)
{
    Outline *outline = outline_read(text, path_is_typescript(file) ? OUTLINE_TYPED : OUTLINE_PLAIN);
    bool is_there = false;
    VEC_FOR_EACH (scope, &outline->scopes)
        is_there |= outline_function_is_named(scope, path);
    outline_free(outline);
    return is_there;
}

/* As webpack's development builds do, with each module as a string for `eval`. */
static bool may_evaluate(const char *text, const char *path)
{
    return strstr(text, "\\n//# sourceURL=") && strstr(text, function_last_name(path));
}

bool function_is_foreseen(Debugger *debugger, const char *path)
{
    AUTO_LIST(files);
    VEC_FOR_EACH (script, &debugger->target.scripts) {
        if (*(*script)->file.path == '/' && !strstr((*script)->file.path, "/node_modules/"))
            VEC_PUSH(&files, mem_copy_text((*script)->file.path));
    }
    for (uint32_t i = 0, loaded = files.count; i < files.count; i++) {
        AUTO_BUFFER(text);
        address_read(files.items[i], &text);
        if (may_evaluate(buffer_text(&text), path) ||
            (i >= loaded && defines(files.items[i], buffer_text(&text), path)))
            return true;
        add_files_named_in(files.items[i], buffer_text(&text), &files);
    }
    return false;
}
