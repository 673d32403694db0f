/* Draws a profile with its root at the bottom and each function as wide as its total time. */
#include "clients/cli/profiles/cpu_tree.h"

enum { WIDTH = 1200, MARGIN = 10, ROW = 18, HEADING = 36, PADDING = 4 };
static const double letter_width = 7.3, least_width = 0.2;

/* Controls, lone surrogates, U+FFFE and U+FFFF cannot be in XML, even escaped. */
static void append_xml(Buffer *out, const char *text, size_t limit)
{
    size_t size = strlen(text);
    uint16_t *units = mem_alloc((size + 1) * sizeof *units);
    size_t length = json_decode_text(text, size, units);
    for (size_t i = 0, shown = length > limit ? limit - 1 : length; i < shown; i++) {
        uint32_t point = units[i];
        if (point >> 10 == 0xd800 >> 10 && i + 1 < length && units[i + 1] >> 10 == 0xdc00 >> 10)
            point = 0x10000 + ((point & 0x3ff) << 10) + (units[++i] & 0x3ff);
        else if (point < ' ' || point >> 11 == 0xd800 >> 11 || point >= 0xfffe)
            point = 0xfffd;
        if (point > '~' || strchr("<>&", (int)point))
            buffer_printf(out, "&#%u;", point);
        else
            buffer_append_byte(out, (char)point);
    }
    if (length > limit)
        buffer_append_text(out, "&#8230;");
    free(units);
}

/* Scripts are in warm colours that follow the name, and the engine is in blue. */
static unsigned hue_of(const CpuNode *node)
{
    unsigned hash = 0;
    for (const char *letter = cpu_node_name(node); *letter; letter++)
        hash = hash * 31 + (unsigned char)*letter;
    return hash % 45 + (*member_text(json_get(node->json, "callFrame"), "url") ? 5 : 185);
}

static void draw_node(Buffer *out, const CpuNode *node, double whole, int height)
{
    double scale = (WIDTH - 2 * MARGIN) / whole;
    double x = MARGIN + node->start * scale, width = node->total * scale;
    int y = height - MARGIN - (node->depth + 1) * ROW;
    if (width < least_width)
        return;
    buffer_append_text(out, "<g><title>");
    append_xml(out, cpu_node_name(node), SIZE_MAX);
    buffer_printf(out,
                  ": %.1f ms, %.1f%%</title><rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" "
                  "rx=\"2\" fill=\"hsl(%u,85%%,70%%)\" stroke=\"white\" stroke-width=\"0.5\"/>",
                  node->total / 1e3, 100 * node->total / whole, x, y, width, ROW - 1, hue_of(node));
    double letters = (width - 2 * PADDING) / letter_width;
    if (letters >= 3) {
        buffer_printf(out, "<text x=\"%.1f\" y=\"%d\">", x + PADDING, y + ROW - 5);
        append_xml(out, cpu_node_name(node), (size_t)letters);
        buffer_append_text(out, "</text>");
    }
    buffer_append_text(out, "</g>\n");
}

void flame_graph_write(const CpuTree *tree, Buffer *out)
{
    int rows = tree->ordered.count ? VEC_LAST(&tree->ordered)->depth + 1 : 0;
    int height = HEADING + rows * ROW + MARGIN;
    double whole = rows ? tree->ordered.items[0]->total : 0;
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" "
                  "font-family=\"monospace\" font-size=\"12\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
                  "<text x=\"%d\" y=\"22\" font-size=\"15\">CPU profile, %.1f ms</text>\n",
                  WIDTH, height, MARGIN, whole / 1e3);
    for (uint32_t i = 0; whole > 0 && i < tree->ordered.count; i++)
        draw_node(out, tree->ordered.items[i], whole, height);
    buffer_append_text(out, "</svg>\n");
}
