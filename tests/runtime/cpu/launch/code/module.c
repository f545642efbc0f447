/* The loader refuses what it cannot map safely, and says why. The system's <elf.h> is the reference for the layout. */
#include "runtime/cpu/launch/code/module.h"

#include "sample_image.h"
#include "support/test.h"

#include <elf.h>
#include <string.h>

static struct buffer image;

static int copy_image(void **state)
{
    (void)state;
    image = copy_sample_image();
    return image.size == 0;
}

static int free_image(void **state)
{
    (void)state;
    anycl__buffer_free(&image);
    return 0;
}

static Elf64_Ehdr *header(void)
{
    return (Elf64_Ehdr *)image.data;
}

static Elf64_Phdr *find_segment(Elf64_Word type, Elf64_Word flag)
{
    Elf64_Phdr *segment = (Elf64_Phdr *)(image.data + header()->e_phoff);
    while (segment->p_type != type || !(segment->p_flags & flag))
        segment++;
    return segment;
}

static void *at_address(Elf64_Addr address)
{
    Elf64_Phdr *segment = (Elf64_Phdr *)(image.data + header()->e_phoff);
    while (segment->p_type != PT_LOAD || address - segment->p_vaddr >= segment->p_filesz)
        segment++;
    return image.data + segment->p_offset + (address - segment->p_vaddr);
}

static Elf64_Dyn *find_tag(Elf64_Sxword tag)
{
    Elf64_Dyn *entry = at_address(find_segment(PT_DYNAMIC, PF_R)->p_vaddr);
    while (entry->d_tag != tag)
        entry++;
    return entry;
}

static Elf64_Rela *find_relocation(Elf64_Addr address)
{
    Elf64_Rela *relocation = at_address(find_tag(DT_RELA)->d_un.d_ptr);
    while (relocation->r_offset != address)
        relocation++;
    return relocation;
}

static Elf64_Addr first_kernel(void)
{
    return (Elf64_Addr)find_relocation(header()->e_entry + offsetof(struct abi_module, kernels))->r_addend;
}

static void assert_refused(const char *words)
{
    struct module module;
    const char *reason;
    assert_int_equal(anycl__module_load(image.data, image.size, &module, &reason), CL_INVALID_BINARY);
    assert_non_null(strstr(reason, words));
    free_image(NULL);
    copy_image(NULL);
}

static void a_sound_image_loads(void **state)
{
    (void)state;
    struct module module;
    const char *reason;
    assert_int_equal(anycl__module_load(image.data, image.size, &module, &reason), CL_SUCCESS);
    assert_int_equal(anycl__module_find_kernel(&module, "store")->argument_count, 2);
    assert_null(anycl__module_find_kernel(&module, "stor"));
    anycl__module_unload(&module);
}

static void bad_segments_are_refused(void **state)
{
    (void)state;
    header()->e_machine = EM_RISCV;
    assert_refused("another kind of processor");
    header()->e_phoff = UINT64_MAX - 8;
    assert_refused("table of segments");
    image.size = find_segment(PT_LOAD, PF_X)->p_offset + 1;
    assert_refused("outside");
    find_segment(PT_LOAD, PF_X)->p_flags |= PF_W;
    assert_refused("code and writable data");
    find_segment(PT_LOAD, PF_W)->p_memsz = UINT64_MAX;
    assert_refused("too large");
}

static void bad_relocations_are_refused(void **state)
{
    (void)state;
    find_tag(DT_RELA)->d_tag = DT_NEEDED;
    assert_refused("imports");
    find_tag(DT_RELASZ)->d_un.d_val <<= 32;
    assert_refused("table of relocations");
    find_relocation(first_kernel())->r_offset = UINT64_MAX - 3;
    assert_refused("cannot apply");
    find_relocation(first_kernel())->r_info++;
    assert_refused("cannot apply");
}

static void bad_kernels_are_refused(void **state)
{
    (void)state;
    ((struct abi_module *)at_address(header()->e_entry))->kernel_count = UINT32_MAX;
    assert_refused("table of kernels");
    find_relocation(first_kernel() + offsetof(struct abi_kernel, name))->r_addend = -1;
    assert_refused("table of kernels");
    find_relocation(first_kernel() + offsetof(struct abi_kernel, run))->r_addend = (Elf64_Sxword)header()->e_entry;
    assert_refused("table of kernels");
    ((struct abi_kernel *)at_address(first_kernel()))->lane_count = 0;
    assert_refused("table of kernels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_image_loads),
        cmocka_unit_test(bad_segments_are_refused),
        cmocka_unit_test(bad_relocations_are_refused),
        cmocka_unit_test(bad_kernels_are_refused),
    };
    return cmocka_run_group_tests(tests, copy_image, free_image);
}
