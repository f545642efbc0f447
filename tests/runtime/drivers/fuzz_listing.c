/* The text of an .icd file. */
#include "runtime/drivers/loading/driver.h"
#include "support/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *library = anycl__read_listing(data, size);
    if (library) {
        size_t length = strlen(library);
        ENSURE(length > 0 && strcspn(library, "\r\n") == length);
        ENSURE(!strchr(" \t", library[0]) && !strchr(" \t", library[length - 1]));
    }
    free(library);
    return 0;
}

void make_seeds(void)
{
    static const char wide[] = "\xff\xfel\0i\0b\0\xe9\0.\0s\0o\0\r\0\n";
    add_text_seed("libvendor.so.1\n");
    add_text_seed("\xef\xbb\xbf\r\n  /opt/a vendor/lib.so \t\r\nsecond line");
    add_seed(wide, sizeof wide);
}
