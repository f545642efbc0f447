/* Puts a failed build in a customer's words. */
#include "runtime/programs/customer.h"

#include "runtime/programs/bundles/lookup.h"

void anycl__address_customer(const struct translation *translation, struct buffer *text)
{
    bool is_built_in = translation->profile.family == FAMILY_BUILT_IN;
    const char *device = is_built_in ? "this computer's processor" : translation->profile.name;
    switch (translation->trouble) {
    case TROUBLE_NONE:
        return;
    case TROUBLE_NO_CODE:
        anycl__buffer_printf(text, "This application cannot run on %s: it does not have the code for that.\n", device);
        break;
    case TROUBLE_REFUSED:
        anycl__buffer_printf(text,
                             "This application cannot run on %s: the device's driver did not accept its code. "
                             "Updating the driver may help.\n",
                             device);
        break;
    case TROUBLE_DAMAGED:
        anycl__buffer_append_text(text, "This application is damaged. Installing it again may help.\n");
        break;
    }
    if (!is_built_in && translation->trouble != TROUBLE_DAMAGED && anycl__survey_bundles().image_kinds >> IMAGE_CPU & 1)
        anycl__buffer_append_text(text,
                                  "To try the processor instead, set the environment variable ANYCL_DEVICE to cpu.\n");
    anycl__buffer_append_text(text, "If you need help, send this whole message to the application's supplier.\n\n"
                                    "Details for the supplier:\n");
}
