/* The dashboard's files: the page at /, and the rest at /dashboard/NAME. They are built into the
 * program, but for Chart.js, which the system's package keeps up to date. */
#include "base/embed.h"
#include "base/text.h"
#include "http/handlers.h"

#include <string.h>

#define HTML "text/html; charset=utf-8"
#define STYLE "text/css; charset=utf-8"
#define SVG "image/svg+xml"
#define SCRIPT "text/javascript; charset=utf-8"

#define POLICY                                                                          \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "   \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " \
    "require-trusted-types-for 'script'"

enum {
    MAX_LIBRARY_BYTES = 8 << 20
};

/* The files of clients/dashboard, whose part.am lists them too. */
#define EACH_FILE(ROW)         \
    ROW(api, js, SCRIPT)       \
    ROW(app, js, SCRIPT)       \
    ROW(ask, js, SCRIPT)       \
    ROW(batch, js, SCRIPT)     \
    ROW(changes, js, SCRIPT)   \
    ROW(charts, js, SCRIPT)    \
    ROW(confusion, js, SCRIPT) \
    ROW(dialogs, js, SCRIPT)   \
    ROW(dom, js, SCRIPT)       \
    ROW(dropzone, js, SCRIPT)  \
    ROW(format, js, SCRIPT)    \
    ROW(history, js, SCRIPT)   \
    ROW(home, js, SCRIPT)      \
    ROW(icon, svg, SVG)        \
    ROW(icons, js, SCRIPT)     \
    ROW(index, html, HTML)     \
    ROW(overview, js, SCRIPT)  \
    ROW(page, js, SCRIPT)      \
    ROW(pictures, js, SCRIPT)  \
    ROW(review, js, SCRIPT)    \
    ROW(robots, js, SCRIPT)    \
    ROW(settings, js, SCRIPT)  \
    ROW(shell, css, STYLE)     \
    ROW(signin, js, SCRIPT)    \
    ROW(teach, js, SCRIPT)     \
    ROW(theme, js, SCRIPT)     \
    ROW(vector, js, SCRIPT)    \
    ROW(vectors, js, SCRIPT)   \
    ROW(views, css, STYLE)     \
    ROW(widgets, css, STYLE)   \
    ROW(widgets, js, SCRIPT)

#define EMBED_FILE(stem, extension, type) \
    EMBED(dashboard_##stem##_##extension, "clients/dashboard/" #stem "." #extension);
#define LIST_FILE(stem, extension, type) \
    {#stem "." #extension, type, dashboard_##stem##_##extension},

EACH_FILE(EMBED_FILE)

static const struct { const char *name, *type, *text; } files[] = {EACH_FILE(LIST_FILE)};

static Status read_file(const char *name, Reply *reply, Error *error) {
    if (text_equal(name, "chart.min.js")) {
        reply->type = SCRIPT;
        if (buffer_append_file(&reply->body, CHARTJS_PATH, MAX_LIBRARY_BYTES, error))
            return error_prefix(error, "install Chart.js (libjs-chart.js on Debian)");
        return STATUS_OK;
    }
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (text_equal(name, files[i].name)) {
            reply->type = files[i].type;
            buffer_append(&reply->body, files[i].text, strlen(files[i].text));
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_NOT_FOUND, "the dashboard has no file \"%s\"", name);
}

Status get_dashboard(Request *request, Error *error) {
    Reply *reply = &request->reply;
    TRY(read_file(request->item ? request->item : "index.html", reply, error));
    reply->status = 200;
    reply_header(reply, "Content-Security-Policy", POLICY);
    reply_header(reply, "Referrer-Policy", "no-referrer");
    return reply_unless_known(reply, request->headers.if_none_match);
}
