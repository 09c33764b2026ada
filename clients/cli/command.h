/* The table of commands, and one command line. Parsing and help come from the table. */
#pragma once

#include "client.h"
#include "options.h"

typedef struct Command Command;

typedef struct {
    const Command *command; /* NULL if none was named */
    const char *const *operands;
    size_t operand_count;
    const char *typed[OPTION_COUNT]; /* NULL if not given; "" for a switch */
    json_t *values[OPTION_COUNT];    /* the same as JSON, but for paths */
    Server server;
    Client *client;
    bool misused; /* the failure lies in the command line */
} Invocation;

/* Leaves what is to be printed in `*result`, which it may do on failure too. */
typedef Status Runner(Invocation *invocation, json_t **result, Error *error);
typedef void View(json_t *result);

struct Command {
    const char *name;
    const char *operands; /* words; [A] may be left out, and A... repeated */
    const char *summary;
    OptionSet options;
    Runner *run;
    View *view;
    const char *method, *route; /* for runners that serve many commands */
};

/* Ends with a row that has no name. */
extern const Command commands[];

/* Reorders `arguments`, and points into them. Call invocation_clear() even after a failure. */
Status invocation_parse(Invocation *invocation, int count, char **arguments, Error *error);
void invocation_clear(Invocation *invocation);

/* Fails because of how the command was typed. */
Status invocation_misuse(Invocation *invocation, Error *error, const char *message);
/* A new object of those options in `set` that were given, under the API's names. */
json_t *invocation_members(const Invocation *invocation, OptionSet set);
double invocation_number(const Invocation *invocation, OptionName name, double otherwise);
/* Parses an operand; a failure is a misuse. */
Status invocation_operand(Invocation *invocation, size_t index, ValueParser *parse, json_t **out,
                          Error *error);
/* A call whose route has the operands as its segments. */
Call invocation_call(const Invocation *invocation, const char *method, const char *route);

/* Of one command, or of all for NULL. */
void command_print_help(const Command *command);

/* calls.c */
Runner run_call, run_list, run_settings, run_destroy, run_history, run_compare, run_pin, run_check,
    run_grant;
/* corrections.c */
Runner run_rollback, run_retract, run_relabel, run_delete, run_erase, run_rename;
/* transfer.c */
Runner run_download, run_import;
/* The file of the same name */
Runner run_teach, run_predict, run_follow, run_test, run_move;
View view_teaching, view_predictions, view_test, view_move;
