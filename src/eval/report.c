#include "eval/report.h"

#include "base/embed.h"

EMBED(report_page, "src/eval/report/page.html");
EMBED(report_script, "src/eval/report/figures.js");
EMBED(report_charts, "clients/dashboard/charts.js");

Status report_prepare(Report *report, Error *error) {
    if (buffer_append_file(&report->library, CHARTJS_PATH, 16 << 20, error))
        return error_prefix(error, "the report needs Chart.js (Debian's libjs-chart.js)");
    return STATUS_OK;
}

/* In JSON, "<" occurs only within strings; escaped, it lets no name end the script. */
static int write_escaped(const char *text, size_t size, void *file) {
    for (size_t i = 0; i < size; i++)
        if (text[i] == '<')
            fputs("\\u003c", file);
        else
            fputc(text[i], file);
    return 0;
}

void report_write(FILE *file, const void *content) {
    const Report *report = content;
    fprintf(file, "%s<script id=\"results\" type=\"application/json\">", report_page);
    json_dump_callback(report->results, write_escaped, file, JSON_COMPACT | JSON_REAL_PRECISION(6));
    fputs("</script>\n<script>", file);
    output_buffer(file, &report->library);
    fprintf(file, "</script>\n<script>%s</script>\n<script>%s</script>\n", report_charts,
            report_script);
}
