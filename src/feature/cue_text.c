/* Cues as users write them, and as recipes store them. */
#include "feature/cue.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

static const CueKind *const kinds[] = {&contrast_cue, &symmetry_cue, &colour_cue, &gradients_cue,
                                       NULL};

static const char *const term_names[DERIVATIVE_COUNT] = {"L", "Lx", "Ly", "Lxx", "Lxy", "Lyy"};

/* In the order in which a term gives them. */
static const Setting term_parameters[] = {
    {"variance", SETTING_NUMBER, offsetof(Term, variance), .least = 0.1,
     .most = PLANE_MOST_VARIANCE},
    {"bins", SETTING_INTEGER, offsetof(Term, bins), .least = 2, .most = 256},
    {0},
};

/* Splits "name(inside)" where it lies, and moves `*rest` past it and any spaces. Gives the name,
 * for the caller to free, or NULL if the text has another form. */
static char *take_call(char **rest, char **inside) {
    char *open = strchr(*rest, '('), *close = strchr(*rest, ')'), *name = *rest;
    if (!open || !close || close < open)
        return NULL;
    *open = *close = '\0';
    *inside = open + 1;
    *rest = close + 1 + strspn(close + 1, " \t\r\n");
    return text_trim(name);
}

static Status parse_value(const Setting *row, void *target, const char *text, Error *error) {
    AUTO_FREE char *value = text_trim(text);
    return setting_parse(row, target, value, error);
}

static Status refuse_name(const char *name, Error *error) {
    AUTO_BUFFER names = {0};
    for (const CueKind *const *kind = kinds; *kind; kind++)
        buffer_append_format(&names, ", %s", (*kind)->name);
    BUFFER_PUT(&names, char, '\0');
    return error_set(
        error, STATUS_INVALID,
        "\"%.40s\" is not a term (L, Lx, Ly, Lxx, Lxy, Lyy); other cues (%s) need ; before them",
        name, (const char *)names.data + 2);
}

static Status parse_term(const char *name, char *inside, Term *term, Error *error) {
    while (term->derivative < DERIVATIVE_COUNT &&
           strcasecmp(name, term_names[term->derivative]) != 0)
        term->derivative++;
    if (term->derivative == DERIVATIVE_COUNT)
        return refuse_name(name, error);
    const char *variance = strsep(&inside, ","), *bins = strsep(&inside, ",");
    if (!bins || inside)
        return error_set(error, STATUS_INVALID,
                         "%s takes a variance and a number of bins, as in %s(1.5,28)", name, name);
    if (parse_value(&term_parameters[0], term, variance, error) ||
        parse_value(&term_parameters[1], term, bins, error))
        return error_prefix(error, "%s", name);
    return STATUS_OK;
}

static Status parse_expression(char *rest, Cue *cue, Error *error) {
    cue->kind = &crfh_cue;
    for (;; rest++) {
        char *inside;
        AUTO_FREE char *name = take_call(&rest, &inside);
        if (!name || (*rest && *rest != '+'))
            return error_set(error, STATUS_INVALID,
                             "an expression is terms joined by +, as in Lx(2,28)+Ly(2,28)");
        if (cue->term_count == CRFH_MOST_TERMS)
            return error_set(error, STATUS_INVALID, "an expression has at most %d terms",
                             CRFH_MOST_TERMS);
        TRY(parse_term(name, inside, &cue->terms[cue->term_count++], error));
        if (crfh_cue.bins(cue) > UINT32_MAX)
            return error_set(error, STATUS_INVALID,
                             "the terms' bins multiply to 2^32 or more; use fewer terms or bins");
        if (!*rest)
            return STATUS_OK;
    }
}

static Status parse_parameters(char *list, Cue *cue, Error *error) {
    const Setting *table = cue->kind->parameters;
    settings_reset(table, cue);
    if (!list[strspn(list, " \t\r\n")])
        return STATUS_OK;
    uint32_t given = 0;
    for (char *value; (value = strsep(&list, ","));) {
        AUTO_FREE char *name = text_trim(strsep(&value, "="));
        const Setting *row = settings_find(table, name);
        if (!row || !value)
            return error_set(error, STATUS_INVALID,
                             "\"%.40s\" is not one of its parameters with a value, such as %s=%s",
                             name, table->name, table->initial);
        if (given >> (row - table) & 1)
            return error_set(error, STATUS_INVALID, "%s is given twice", row->name);
        given |= 1U << (row - table);
        TRY(parse_value(row, cue, value, error));
    }
    return STATUS_OK;
}

static const CueKind *find_kind(const char *text) {
    AUTO_FREE char *head = text_format("%.*s", (int)strcspn(text, "("), text);
    AUTO_FREE char *name = text_trim(head);
    const CueKind *const *kind = kinds;
    while (*kind && strcasecmp(name, (*kind)->name) != 0)
        kind++;
    return *kind;
}

Status cue_parse(const char *text, Cue *out, Error *error) {
    AUTO_FREE char *copy = text_trim(text);
    if (!*copy)
        return error_set(error, STATUS_INVALID,
                         "a cue is empty: a semicolon goes only between cues");
    *out = (Cue){.kind = find_kind(text)};
    if (!out->kind)
        return parse_expression(copy, out, error);
    char *rest = copy, *inside;
    AUTO_FREE char *name = take_call(&rest, &inside);
    if (!name || *rest)
        return error_set(error, STATUS_INVALID,
                         "write %s() with any parameters inside, and ; before another cue",
                         out->kind->name);
    if (parse_parameters(inside, out, error))
        return error_prefix(error, "%s", out->kind->name);
    return STATUS_OK;
}

static void format_call(const char *name, const Setting *table, const void *target, bool named,
                        Buffer *out) {
    buffer_append_format(out, "%s(", name);
    for (const Setting *row = table; row->name; row++) {
        AUTO_FREE char *value = setting_format(row, target);
        buffer_append_format(out, "%s%s%s%s", row == table ? "" : ",", named ? row->name : "",
                             named ? "=" : "", value);
    }
    buffer_append_format(out, ")");
}

void cue_format(const Cue *cue, Buffer *out) {
    if (cue->kind->parameters)
        format_call(cue->kind->name, cue->kind->parameters, cue, true, out);
    for (int i = 0; i < cue->term_count; i++) {
        buffer_append_format(out, "%s", i ? "+" : "");
        format_call(term_names[cue->terms[i].derivative], term_parameters, &cue->terms[i], false,
                    out);
    }
}
