/* Reads the input as a vitro-dbg command file, and scans each command's arguments as commands do.
 * Nothing is run, because commands can start programs and write files. */
#include "clients/cli/commands/statements.h"
#include "clients/cli/syntax/tokens.h"
#include "tests/fuzz/fuzz.h"

static void parse_location(const char *text)
{
    Debugger debugger = { 0 };
    AUTO_SPEC(spec);
    bool is_valid = spec_parse(&debugger, text, (Bearings){ 0 }, &spec);
    REQUIRE(is_valid == !debugger.failure.status);
    failure_clear(&debugger);
}

static void check_outline(const char *text, OutlineFlags flags)
{
    Outline *outline = outline_read(text, flags);
    const char *end = strchr(text, 0);
    VEC_FOR_EACH (scope, &outline->scopes) {
        REQUIRE(text <= scope->start && scope->start <= scope->end && scope->end <= end);
        REQUIRE(scope->parent < scope - outline->scopes.items);
    }
    VEC_FOR_EACH (binding, &outline->bindings)
        REQUIRE(outline_lookup(outline, outline_scope(outline, binding->scope), binding->name));
    outline_free(outline);
}

static void scan_arguments(const char *text)
{
    const char *arguments = text_skip_blanks(strchrnul(text, ' '));
    for (Tokens tokens = tokens_first(arguments); tokens.kind != TOKEN_END; tokens_next(&tokens))
        REQUIRE(tokens.start < tokens.end && tokens.end <= arguments + strlen(arguments));
    /* A location that names a folder is looked up on the disk. */
    if (!strpbrk(arguments, "/%"))
        parse_location(arguments);
    check_outline(arguments, OUTLINE_REFERENCES);
    check_outline(arguments, OUTLINE_TYPED);
}

static void check_statement(const Statement *statement, int last_line)
{
    REQUIRE(*statement->text && statement->line >= 1 && statement->line <= last_line);
    scan_arguments(statement->text);
    VEC_FOR_EACH (child, &statement->body)
        check_statement(*child, last_line);
    VEC_FOR_EACH (child, &statement->otherwise)
        check_statement(*child, last_line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Debugger debugger = { 0 };
    Session session = { .debugger = &debugger };
    StreamReader stream = stream_reader(&session, "a.dbg", -1);
    buffer_append(&stream.pending, data, size);
    for (Statement *statement; (statement = statement_read(&stream.reader));) {
        check_statement(statement, stream.reader.line);
        statement_release(statement);
    }
    /* It reached the end, or says where it stopped. */
    REQUIRE(debugger.failure.status ? session.failed_line > 0 : stream.consumed == size);
    session_clear_failure(&session);
    stream_reader_free(&stream);
    return 0;
}
