/* Loads the checker when it is first asked for. */
#include "runtime/core/checker.h"

#include "os/environment.h"
#include "os/library.h"
#include "os/lock.h"
#include "runtime/core/log.h"

static const struct checker *checker;

static void load_checker(void)
{
    const char *path = anycl__trusted_variable(CHECKER_VARIABLE);
    if (!path)
        return;
    char reason[256] = "it is of another version";
    struct os_library *library = anycl__library_open(path, reason, sizeof reason);
    checker_finder *find = library ? (checker_finder *)anycl__library_function(library, CHECKER_FUNCTION) : NULL;
    checker = find ? find(CHECKER_VERSION) : NULL;
    if (!checker)
        anycl__log("the checker %s is not used: %s", path, reason);
}

const struct checker *anycl__checker(void)
{
    static struct os_once once;
    anycl__once(&once, load_checker);
    return checker;
}
