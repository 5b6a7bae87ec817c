#include "analyze/report/page.h"

#include <stdint.h>

#include "analyze/report/deflate.h"
#include "lib/util/alloc.h"
#include "lib/util/embed.h"

EMBED(page_html, "analyze/report/page/page.html");
EMBED(theme_css, "analyze/report/page/theme.css");
EMBED(layout_css, "analyze/report/page/layout.css");
EMBED(map_css, "analyze/report/page/map.css");
EMBED(eye_css, "analyze/report/page/eye.css");
EMBED(charts_css, "analyze/report/page/charts.css");
EMBED(print_css, "analyze/report/page/print.css");
/* The scripts, as analyze/build.mk packs them. */
EMBED(import_map, "analyze/report/import-map.json");

static void append_base64(struct buffer *out, struct span bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    while (bytes.size > 0) {
        const struct span group = span_head(bytes, 3);
        char text[] = "====";
        uint32_t bits = 0;

        for (size_t i = 0; i < group.size; i++)
            bits |= (uint32_t)(uint8_t)group.data[i] << (16 - 8 * i);
        for (size_t i = 0; i <= group.size; i++)
            text[i] = digits[bits >> (18 - 6 * i) & 63];
        buffer_append(out, (struct span){text, 4});
        bytes = span_skip(bytes, group.size);
    }
}

static void append_data(struct buffer *out, struct span json, struct task_pool *pool)
{
    struct buffer deflated = {0};

    deflate_append(&deflated, json, pool);
    append_base64(out, buffer_span(&deflated));
    buffer_free(&deflated);
}

/* Copies the template up to its next slot, and returns what follows the slot. */
static const char *append_until(struct buffer *out, const char *template, const char *slot)
{
    const char *const found = strstr(template, slot);

    buffer_append(out, (struct span){template, (size_t)(found - template)});
    return found + strlen(slot);
}

void page_append(struct buffer *out, struct span json, struct task_pool *pool)
{
    const char *rest = append_until(out, page_html, "@styles@");

    buffer_printf(out, "\n%s%s%s%s%s%s", theme_css, layout_css, map_css, eye_css, charts_css,
                  print_css);
    rest = append_until(out, rest, "@version@");
    buffer_append(out, SPAN(GBTAPE_VERSION));
    rest = append_until(out, rest, "@data@");
    append_data(out, json, pool);
    rest = append_until(out, rest, "@modules@");
    buffer_append(out, EMBEDDED(import_map));
    buffer_append(out, span_of(rest));
}
