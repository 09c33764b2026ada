#include "http/paging.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    USUAL_LIMIT = 100,
    MAX_LIMIT = 10000,
};

Status pager_open_names(Pager *pager, Request *request, Error *error) {
    Fields *query = &request->query;
    int64_t limit = field_count(query, "limit", USUAL_LIMIT);
    if (limit < 1 || limit > MAX_LIMIT)
        field_refuse(query, "limit", "from 1 to 10000");
    *pager = (Pager){request, {PAGE_START, limit + 1}, .after = field_text(query, "after")};
    return fields_check(query, error);
}

Status pager_open(Pager *pager, Request *request, Error *error) {
    TRY(pager_open_names(pager, request, error));
    if (pager->after)
        pager->page.after = field_count(&request->query, "after", PAGE_START);
    return fields_check(&request->query, error);
}

bool pager_takes(Pager *pager, int64_t id) {
    pager->more = pager->taken + 1 == pager->page.limit;
    if (pager->more)
        return false;
    pager->taken++;
    pager->last_id = id;
    return true;
}

bool pager_takes_id(Pager *pager, int64_t id) {
    return id > pager->page.after && pager_takes(pager, id);
}

bool pager_takes_name(Pager *pager, const char *name) {
    if ((pager->after && strcmp(name, pager->after) <= 0) || !pager_takes(pager, 0))
        return false;
    pager->last_name = name;
    return true;
}

Status pager_close(Pager *pager) {
    AUTO_FREE char *number = text_format("%" PRId64, pager->last_id);
    const char *cursor = pager->last_name ? pager->last_name : number;
    return reply_list(&pager->request->reply, pager->more ? cursor : NULL);
}
