/* Keeps the newest version of the ABI that anything has asked for. */
#include "compiler/support/abi.h"

static struct {
    uint32_t offered, needed;
    const char *feature;
} abi = {ANY_ABI, OLDEST_ABI, NULL};

void begin_abi(uint32_t offered)
{
    abi.offered = offered;
    abi.needed = OLDEST_ABI;
}

bool abi_is_offered(uint32_t version)
{
    return abi.offered == ANY_ABI || version <= abi.offered;
}

void require_abi(uint32_t version, const char *feature)
{
    if (version > abi.needed) {
        abi.needed = version;
        abi.feature = feature;
    }
}

bool state_abi(struct bundle_image *images, size_t count, struct buffer *log)
{
    for (size_t i = 0; i < count; i++)
        images[i].abi = abi.needed;
    if (!abi_is_offered(abi.needed))
        anycl__buffer_printf(log,
                             "error: %s needs ABI %u, and this program's runtime has ABI %u; link the program with a "
                             "newer AnyCL\n",
                             abi.feature, abi.needed, abi.offered);
    return abi_is_offered(abi.needed);
}
