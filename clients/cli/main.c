/* toposctl: reads a command line, runs its command against the API, and prints the result. */
#include "command.h"
#include "output.h"

#include <errno.h>
#include <string.h>

enum {
    EXIT_MISUSE = 2,
    EXIT_UNAVAILABLE = 3,
    DEFAULT_PATIENCE_SECONDS = 60,
};

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static Status run(Invocation *invocation, Error *error) {
    invocation->server = (Server){
        .url = invocation->typed[OPTION_URL] ?: variable("TOPOS_URL") ?: "http://127.0.0.1:7450",
        .token = variable("TOPOS_TOKEN"),
        .cacert = invocation->typed[OPTION_CACERT] ?: variable("TOPOS_CACERT"),
        .patience = invocation_number(invocation, OPTION_PATIENCE, DEFAULT_PATIENCE_SECONDS),
    };
    TRY(client_create(invocation->server, &invocation->client, error));
    AUTO(json_t) *result = NULL;
    Status status = invocation->command->run(invocation, &result, error);
    if (result && invocation->typed[OPTION_JSON])
        output_json(result, false);
    else if (result && invocation->command->view)
        invocation->command->view(result);
    return status;
}

static Status perform(Invocation *invocation, int count, char **arguments, Error *error) {
    TRY(invocation_parse(invocation, count, arguments, error));
    if (invocation->typed[OPTION_HELP])
        command_print_help(invocation->command);
    else if (!invocation->command)
        puts("toposctl " PACKAGE_VERSION);
    else
        TRY(run(invocation, error));
    if (fflush(stdout) || ferror(stdout))
        return error_set(error, STATUS_INTERNAL, "cannot print the result: %s", strerror(errno));
    return STATUS_OK;
}

int main(int count, char **arguments) {
    Invocation invocation = {0};
    Error error;
    Status status = perform(&invocation, count, arguments, &error);
    invocation_clear(&invocation);
    if (!status)
        return EXIT_SUCCESS;
    output_note("%s", error.message);
    if (!invocation.misused)
        return status == STATUS_UNAVAILABLE ? EXIT_UNAVAILABLE : EXIT_FAILURE;
    const Command *command = invocation.command;
    if (command)
        fprintf(stderr, "Usage: toposctl %s %s\n`toposctl help %s` says more.\n", command->name,
                command->operands, command->name);
    else
        fputs("`toposctl help` lists the commands.\n", stderr);
    return EXIT_MISUSE;
}
