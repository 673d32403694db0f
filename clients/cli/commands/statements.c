#include "clients/cli/commands/statements.h"

#include "clients/cli/commands/table.h"

Statement *statement_create(char *text, const char *file, int line)
{
    Statement *statement = MEM_NEW(Statement);
    *statement = (Statement){ .text = text, .line = line, .references = 1 };
    statement->file = file ? mem_copy_text(file) : NULL;
    return statement;
}

Statement *statement_retain(Statement *statement)
{
    statement->references++;
    return statement;
}

static void block_free(Block *block)
{
    VEC_FOR_EACH (statement, block)
        statement_release(*statement);
    VEC_FREE(block);
}

void statement_release(Statement *statement)
{
    if (!statement || --statement->references)
        return;
    block_free(&statement->body);
    block_free(&statement->otherwise);
    free(statement->text);
    free(statement->file);
    free(statement);
}

bool block_is_silent(const Block *block)
{
    return block->count && text_equals(block->items[0]->text, "silent");
}

void block_append_text(Buffer *out, const Block *block, int indent)
{
    VEC_FOR_EACH (item, block) {
        const Statement *statement = *item;
        buffer_printf(out, "%*s%s\n", indent, "", statement->text);
        block_append_text(out, &statement->body, indent + 2);
        if (statement->otherwise.count)
            buffer_printf(out, "%*selse\n", indent, "");
        block_append_text(out, &statement->otherwise, indent + 2);
        if (statement->body.count || statement->otherwise.count)
            buffer_printf(out, "%*send\n", indent, "");
    }
}

/* The next line that is not blank or a comment, trimmed. */
static char *read_text(Reader *reader, int depth)
{
    AUTO_BUFFER(line);
    for (; reader->read_line(reader, depth, &line); line.size = 0) {
        reader->line++;
        if (strlen(buffer_text(&line)) != line.size) {
            fail(reader->session->debugger,
                 "This line holds a NUL byte; commands must be UTF-8 text");
            session_locate_failure(reader->session, reader->name, reader->line);
            return NULL;
        }
        char *text = text_trimmed(text_skip_bom(line.bytes), line.bytes + line.size);
        if (*text && *text != '#')
            return text;
        free(text);
    }
    session_locate_failure(reader->session, reader->name, reader->line + 1);
    return NULL;
}

static Statement *finish_statement(Reader *reader, char *text, int depth);

static bool read_blocks(Reader *reader, Statement *parent, const Command *command, int depth)
{
    Block *block = &parent->body;
    if (depth > DEEPEST_NESTING)
        return fail(reader->session->debugger, "Blocks nest over %d deep", DEEPEST_NESTING);
    for (char *text; (text = read_text(reader, depth));) {
        bool is_end = text_equals(text, "end");
        if (is_end ||
            (text_equals(text, "else") && command->flags & HAS_ELSE && block == &parent->body)) {
            free(text);
            if (is_end)
                return true;
            block = &parent->otherwise;
            continue;
        }
        Statement *child = finish_statement(reader, text, depth);
        if (!child)
            return false;
        VEC_PUSH(block, child);
    }
    return !reader->session->debugger->failure.status &&
           fail(reader->session->debugger, "This '%s' has no 'end'", command->name);
}

static Statement *finish_statement(Reader *reader, char *text, int depth)
{
    Statement *statement = statement_create(text, reader->name, reader->line);
    const Command *command = command_find(text, NULL);
    if (!command || !(command->flags & HAS_BLOCK) ||
        read_blocks(reader, statement, command, depth + 1))
        return statement;
    session_locate_failure(reader->session, statement->file, statement->line);
    statement_release(statement);
    return NULL;
}

Statement *statement_read(Reader *reader)
{
    char *text = read_text(reader, 0);
    return text ? finish_statement(reader, text, 0) : NULL;
}
