/* Keeps the newest version of the ABI that anything has asked for. */
#define _GNU_SOURCE
#include "compiler/support/abi.h"

#include "compiler/support/memory.h"

#include <stdatomic.h>
#include <sys/mman.h>

struct need {
    _Atomic uint32_t version;
    const char *_Atomic feature;
};

static uint32_t offered_abi = ANY_ABI;
static struct need *need = &(struct need){OLDEST_ABI, NULL};

/* The memory is shared with the processes that this one starts from now on. */
void begin_abi(uint32_t offered)
{
    offered_abi = offered;
    need = mmap(NULL, sizeof *need, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (need == MAP_FAILED)
        out_of_memory();
    need->version = OLDEST_ABI;
}

bool abi_is_offered(uint32_t version)
{
    return offered_abi == ANY_ABI || version <= offered_abi;
}

void require_abi(uint32_t version, const char *feature)
{
    uint32_t known = need->version;
    while (version > known && !atomic_compare_exchange_weak(&need->version, &known, version))
        continue;
    if (version > known)
        need->feature = feature;
}

bool state_abi(struct bundle_image *images, size_t count, struct buffer *log)
{
    for (size_t i = 0; i < count; i++)
        images[i].abi = need->version;
    if (!abi_is_offered(need->version))
        anycl__buffer_printf(log,
                             "error: %s needs ABI %u, and this program's runtime has ABI %u; link the program with a "
                             "newer AnyCL\n",
                             need->feature, need->version, offered_abi);
    return abi_is_offered(need->version);
}
