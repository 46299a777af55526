#include "app/commands/picture/picture.h"

#include "text/message.h"

/* From the middle of a digit down to its base line, and the width of a letter of the title. */
static const double BASE_LINE = 4.3;
static const double TITLE_LETTER = 8.5;

enum { LONGEST_NAME = 1000 };

void svg_write_escaped(FILE *out, bwi_span text, size_t most)
{
    BWI_SCOPED(bwi_string_clear) bwi_string escaped = {0};
    bwi_escape(&escaped, BWI_FOR_XML, text.start, bwi_span_length(text), most);
    (void)fputs(escaped.text, out);
}

void svg_open(FILE *out, double width, double height, const char *const *words)
{
    BWI_SCOPED(bwi_string_clear) bwi_string title = {0};
    for (size_t i = 0; words[i] != NULL; i++)
        bwi_string_printf(&title, "%s%s", i == 0 ? "" : " ", words[i]);
    (void)fprintf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" font-size=\"12\" "
                  "fill=\"" SVG_INK "\">\n<title>",
                  width, height, width, height);
    svg_write_escaped(out, bwi_string_span(&title), LONGEST_NAME);
    (void)fprintf(out,
                  "</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n"
                  "<text x=\"%d\" y=\"%d\" font-family=\"monospace\" font-size=\"14\">",
                  SVG_MARGIN, SVG_TOP - SVG_LINE);
    svg_write_escaped(out, bwi_string_span(&title),
                      (size_t)((width - 2 * SVG_MARGIN) / TITLE_LETTER));
    (void)fputs("</text>\n", out);
}

void svg_text(FILE *out, double x, double y, svg_anchor anchor, const char *text)
{
    static const char *const ANCHORS[] = {[SVG_LEFT] = "",
                                          [SVG_CENTRE] = " text-anchor=\"middle\"",
                                          [SVG_RIGHT] = " text-anchor=\"end\""};
    /* A small tilde would look like a minus sign. */
    const bool is_approximate = text[0] == '~';
    (void)fprintf(out, "<text x=\"%.1f\" y=\"%.1f\"%s>%s%s</text>\n", x, y + BASE_LINE,
                  ANCHORS[anchor], is_approximate ? "&#8776;" : "", text + is_approximate);
}

void svg_upright_text(FILE *out, double x, double y, const char *text)
{
    (void)fprintf(
        out,
        "<text transform=\"translate(%.1f %.1f) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
        x + BASE_LINE, y, text);
}

void svg_line(FILE *out, double x, double y, double dx, double dy, const char *colour)
{
    (void)fprintf(out, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"%s\"/>\n", x, y, dx, dy, colour);
}

void svg_rectangle(FILE *out, svg_box box, const char *fill)
{
    (void)fprintf(out,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\" "
                  "stroke=\"" SVG_FRAME "\"/>\n",
                  box.x, box.y, box.width, box.height, fill);
}
