#include "vm/parser/describe.h"

#include "vm/base/number_format.h"
#include "vm/base/utf8.h"
#include "vm/parser/parser_internal.h"

enum { MAX_DEPTH = 200 };

typedef struct Describer {
    Parser *parser;
    Buffer *out;
    int depth;
} Describer;

static const char opaque[] = "(intermediate value)";

static void describe(Describer *d, const Node *node);

static void put(Describer *d, const char *text)
{
    buffer_append_text(d->out, text);
}

static void describe_list(Describer *d, const char *open, const Node *node, const char *separator,
                          const char *close)
{
    put(d, open);
    for (const Node *item = node->list; item; item = item->next) {
        describe(d, item);
        put(d, item->next ? separator : "");
    }
    put(d, close);
}

static void describe_access(Describer *d, const Node *node)
{
    bool is_optional = node->flags & NODE_IS_OPTIONAL;
    describe(d, node->object);
    if (node->kind == NODE_INDEX && node->index->kind != NODE_STRING) {
        put(d, is_optional ? "?.[" : "[");
        describe(d, node->index);
        put(d, "]");
        return;
    }
    const Name *name = node->kind == NODE_MEMBER  ? node->property
                       : node->kind == NODE_INDEX ? parser_string_name(d->parser, node->index)
                                                  : node->index->name;
    put(d, is_optional ? "?." : ".");
    buffer_append_chars(d->out, name->chars);
}

static void describe_unary(Describer *d, const Node *node)
{
    bool is_postfix = node->kind == NODE_UPDATE && !(node->flags & NODE_IS_PREFIX);
    const char *op = token_info[node->op].text;
    buffer_printf(d->out, "(%s%s", is_postfix ? "" : op, token_is_word(node->op) ? " " : "");
    describe(d, node->operand);
    buffer_printf(d->out, "%s)", is_postfix ? op : "");
}

static void describe_binary(Describer *d, const Node *node)
{
    put(d, "(");
    describe(d, node->left);
    buffer_printf(d->out, " %s ", token_info[node->op].text);
    describe(d, node->right);
    put(d, ")");
}

static void describe_number(Describer *d, double number)
{
    char text[NUMBER_TEXT_SIZE];
    buffer_append(d->out, text, number_format(number, text));
}

static void describe_by_kind(Describer *d, const Node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
        return describe_number(d, node->number);
    case NODE_STRING:
        put(d, "\"");
        buffer_append_chars(d->out, parser_string_name(d->parser, node)->chars);
        return put(d, "\"");
    case NODE_TRUE:
    case NODE_FALSE:
        return put(d, node->kind == NODE_TRUE ? "true" : "false");
    case NODE_IDENTIFIER:
        return buffer_append_chars(d->out, node->name->chars);
    case NODE_NULL:
    case NODE_BIGINT:
    case NODE_REGEXP:
        return buffer_append_chars(d->out,
                                   chars_slice(d->parser->lexer.source, node->start, node->end));
    case NODE_ARRAY:
        return describe_list(d, "[", node, ",", "]");
    case NODE_OBJECT:
        return describe_list(d, "{", node, "", "}");
    case NODE_SEQUENCE:
        return describe_list(d, "(", node, " , ", ")");
    case NODE_UNARY:
    case NODE_UPDATE:
        return describe_unary(d, node);
    case NODE_BINARY:
    case NODE_LOGICAL:
        return describe_binary(d, node);
    case NODE_MEMBER:
    case NODE_INDEX:
    case NODE_PRIVATE_MEMBER:
        return describe_access(d, node);
    case NODE_CALL:
        describe(d, node->callee);
        return put(d, "(...)");
    case NODE_ASSIGN:
    case NODE_OPTIONAL_CHAIN:
        return describe(d, node->operand);
    default:
        return put(d, opaque);
    }
}

static void describe(Describer *d, const Node *node)
{
    if (d->depth++ < MAX_DEPTH)
        describe_by_kind(d, node);
    else
        put(d, opaque);
    d->depth--;
}

void describe_expression(Vm *vm, Buffer *out, const Script *script, SourceRange range)
{
    Parser parser;
    parser_init(&parser, vm, script, range);
    const Node *node = parse_lone_expression(&parser);
    if (node)
        describe(&(Describer){ .parser = &parser, .out = out }, node);
    else
        buffer_append_text(out, opaque);
    parser_free(&parser);
}
