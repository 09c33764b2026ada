#include "unit.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

char *unit_shared_path(const char *name) {
    const char *shared = getenv("TOPOS_SHARED");
    AUTO_FREE char *path = text_format("%s/%s", shared ? shared : SOURCE_ROOT "/../shared", name);
    if (!access(path, R_OK))
        return TAKE(path);
    fprintf(stderr, "skipped: %s needs %s\n", tcase_name(), path);
    return NULL;
}

int main(void) {
    Suite *suite = suite_create(program_invocation_short_name);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300); /* only to end a hang: sanitizers are slow */
    unit_add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
