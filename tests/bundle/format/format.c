/* The bundle's reader and writer, and the compiler's messages. */
#include "sample.h"

#include "support/checksum.h"
#include "support/damage.h"
#include "support/faults.h"
#include "support/test.h"

#include <stdlib.h>

enum { DAMAGED_COPIES = 10000, VERSION_OFFSET = MAGIC_SIZE };

static struct buffer write_sample(void)
{
    struct buffer bytes = {0};
    assert_int_equal(anycl__bundle_write(sample_bundle(), &bytes), BUNDLE_OK);
    return bytes;
}

/* Checks the images too, and that whatever passes is the sample. */
static enum bundle_status read_sample(const void *data, size_t size)
{
    struct pool pool = {0};
    struct bundle bundle;
    enum bundle_status status = anycl__bundle_read(data, size, &pool, &bundle);
    if (status == BUNDLE_OK && !anycl__bundle_is_intact(&bundle))
        status = BUNDLE_DAMAGED;
    if (status == BUNDLE_OK)
        assert_true(equal_bundles(&bundle, sample_bundle()));
    anycl__pool_free(&pool);
    return status;
}

static void reads_what_was_written_at_any_alignment(void **state)
{
    (void)state;
    struct buffer bytes = {0};
    anycl__buffer_append_text(&bytes, "odd");
    assert_int_equal(anycl__bundle_write(sample_bundle(), &bytes), BUNDLE_OK);
    assert_int_equal(read_sample(bytes.data + 3, bytes.size - 3), BUNDLE_OK);
    anycl__buffer_free(&bytes);
}

static void writes_the_same_bytes_on_every_system(void **state)
{
    (void)state;
    struct buffer bytes = write_sample();
    char checksum[HASH_TEXT_SIZE];
    anycl__hash_format(anycl__hash(bytes.data, bytes.size), checksum);
    assert_string_equal(checksum, "38a3ee33837c1b5559ed64d5c600b8d7");
    anycl__buffer_free(&bytes);
}

static void stores_equal_images_and_kernels_once(void **state)
{
    (void)state;
    struct buffer bytes = write_sample();
    struct pool pool = {0};
    struct bundle bundle;
    assert_int_equal(anycl__bundle_read(bytes.data, bytes.size, &pool, &bundle), BUNDLE_OK);
    assert_ptr_equal(bundle.programs[0].images[1].data, bundle.programs[1].images[0].data);
    assert_ptr_equal(bundle.programs[0].images[0].kernels, bundle.programs[0].images[1].kernels);
    anycl__pool_free(&pool);
    anycl__buffer_free(&bytes);
}

static void a_checksum_covers_every_bit(void **state)
{
    (void)state;
    struct buffer bytes = write_sample();
    for (size_t bit = 0; bit < 8 * bytes.size; bit++) {
        bytes.data[bit / 8] ^= (char)(1 << bit % 8);
        assert_int_not_equal(read_sample(bytes.data, bytes.size), BUNDLE_OK);
        bytes.data[bit / 8] ^= (char)(1 << bit % 8);
    }
    anycl__buffer_free(&bytes);
}

static void says_what_is_wrong(void **state)
{
    (void)state;
    struct buffer bytes = write_sample();
    for (size_t size = 1; size < bytes.size; size++)
        assert_int_equal(read_sample(bytes.data, size), BUNDLE_TRUNCATED);
    assert_int_equal(read_sample(bytes.data, bytes.size + 1), BUNDLE_DAMAGED);
    assert_int_equal(read_sample(NULL, 0), BUNDLE_NOT_A_BUNDLE);
    assert_int_equal(read_sample("kernel void k() {}", 18), BUNDLE_NOT_A_BUNDLE);
    assert_int_equal(read_sample(bytes.data, (size_t)1 << 31), BUNDLE_TOO_LARGE);
    bytes.data[VERSION_OFFSET] = BUNDLE_FORMAT_VERSION + 1;
    assert_int_equal(read_sample(bytes.data, bytes.size), BUNDLE_DAMAGED);
    mend_checksum((unsigned char *)bytes.data, bytes.size);
    assert_int_equal(read_sample(bytes.data, bytes.size), BUNDLE_TOO_NEW);
    anycl__buffer_free(&bytes);
}

static void states_version_2_only_where_it_is_needed(void **state)
{
    (void)state;
    const uint32_t flags[] = {PROGRAM_HAS_ARGUMENT_INFO, PROGRAM_IS_PRIVATE, PROGRAM_HAS_PARAMETERS};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        struct bundle_program programs[] = {sample_bundle()->programs[0], sample_bundle()->programs[1]};
        struct buffer bytes = {0};
        programs[1].flags = flags[i];
        assert_int_equal(anycl__bundle_write(&(struct bundle){2, programs}, &bytes), BUNDLE_OK);
        assert_int_equal(bytes.data[VERSION_OFFSET], i == 0 ? 1 : 2);
        anycl__buffer_free(&bytes);
    }
}

static void refuses_ten_thousand_damaged_copies(void **state)
{
    (void)state;
    struct buffer bytes = write_sample();
    unsigned char *copy = malloc(bytes.size + DAMAGE_GROWTH);
    assert_non_null(copy);
    uint64_t seed = 1;
    for (unsigned count = 0; count < DAMAGED_COPIES;) {
        size_t size = damage(memcpy(copy, bytes.data, bytes.size), bytes.size, &seed);
        bool is_damaged = size != bytes.size || memcmp(copy, bytes.data, size) != 0;
        assert_int_equal(read_sample(copy, size) != BUNDLE_OK, is_damaged);
        count += is_damaged;
    }
    free(copy);
    anycl__buffer_free(&bytes);
}

static void put_numbers(struct buffer *bytes, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        anycl__put_number(bytes, numbers[i]);
}

static void end_longer_record(struct buffer *bytes, size_t start)
{
    anycl__put_text(bytes, "a later field");
    anycl__end_record(bytes, start);
}

/* One blob, one kernel without arguments, and one program with one image. */
static void write_later_bundle(struct buffer *bytes)
{
    size_t envelope = anycl__begin_envelope(bytes, BUNDLE_MAGIC, BUNDLE_FORMAT_VERSION);
    anycl__put_number(bytes, 1);
    size_t record = anycl__begin_record(bytes);
    anycl__put_number(bytes, 4);
    anycl__put_hash(bytes, anycl__hash("code", 4));
    end_longer_record(bytes, record);

    put_numbers(bytes, (uint32_t[]){1, 1}, 2);
    record = anycl__begin_record(bytes);
    anycl__put_text(bytes, "kernel");
    anycl__put_text(bytes, "");
    put_numbers(bytes, (uint32_t[5]){0}, 5);
    end_longer_record(bytes, record);

    anycl__put_number(bytes, 1);
    size_t program = anycl__begin_record(bytes);
    anycl__put_text(bytes, "program");
    anycl__put_text(bytes, "");
    anycl__put_hash(bytes, (struct hash){{0}});
    put_numbers(bytes, (uint32_t[]){0, 0, 1}, 3);
    record = anycl__begin_record(bytes);
    anycl__put_number(bytes, IMAGE_PTX);
    anycl__put_text(bytes, "ptx");
    put_numbers(bytes, (uint32_t[6]){[5] = 1}, 6);
    size_t assumption = anycl__begin_record(bytes);
    anycl__put_text(bytes, "cl_khr_fp64");
    put_numbers(bytes, (uint32_t[]){1, 2}, 2);
    end_longer_record(bytes, assumption);
    end_longer_record(bytes, record);
    end_longer_record(bytes, program);

    anycl__put_text(bytes, "a later table");
    anycl__end_envelope(bytes, envelope, 4);
    anycl__buffer_append_text(bytes, "code");
}

static void skips_fields_that_were_added_later(void **state)
{
    (void)state;
    struct buffer bytes = {0};
    struct pool pool = {0};
    struct bundle bundle;
    write_later_bundle(&bytes);
    assert_int_equal(anycl__bundle_read(bytes.data, bytes.size, &pool, &bundle), BUNDLE_OK);
    assert_true(anycl__bundle_is_intact(&bundle));
    assert_string_equal(bundle.programs->images->kernels->name, "kernel");
    assert_memory_equal(bundle.programs->images->data, "code", 4);
    assert_int_equal(bundle.programs->images->assumptions->most, 2);
    anycl__pool_free(&pool);
    anycl__buffer_free(&bytes);
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    bool failed = true;
    for (unsigned step = 0; failed; step++) {
        struct buffer bytes = {0};
        fail_at(step);
        enum bundle_status status = anycl__bundle_write(sample_bundle(), &bytes);
        if (status == BUNDLE_OK)
            status = read_sample(bytes.data, bytes.size);
        failed = stop_failing();
        assert_int_equal(status, failed ? BUNDLE_OUT_OF_MEMORY : BUNDLE_OK);
        anycl__buffer_free(&bytes);
    }
}

static void messages_come_back_whole_and_are_told_apart(void **state)
{
    (void)state;
    struct buffer asked = {0}, answered = {0};
    struct pool pool = {0};
    struct compiler_request request;
    struct compiler_reply reply;
    anycl__request_write(&sample_request, &asked);
    anycl__reply_write(&sample_reply, &answered);
    assert_int_equal(anycl__request_read(asked.data, asked.size, &pool, &request), BUNDLE_OK);
    assert_true(equal_requests(&request, &sample_request));
    assert_int_equal(anycl__reply_read(answered.data, answered.size, &pool, &reply), BUNDLE_OK);
    assert_true(equal_replies(&reply, &sample_reply));
    assert_int_equal(anycl__reply_read(asked.data, asked.size, &pool, &reply), BUNDLE_NOT_A_BUNDLE);
    assert_int_equal(anycl__reply_read(answered.data, answered.size - 1, &pool, &reply), BUNDLE_TRUNCATED);
    anycl__pool_free(&pool);
    anycl__buffer_free(&asked);
    anycl__buffer_free(&answered);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_was_written_at_any_alignment),
        cmocka_unit_test(writes_the_same_bytes_on_every_system),
        cmocka_unit_test(stores_equal_images_and_kernels_once),
        cmocka_unit_test(a_checksum_covers_every_bit),
        cmocka_unit_test(says_what_is_wrong),
        cmocka_unit_test(states_version_2_only_where_it_is_needed),
        cmocka_unit_test(refuses_ten_thousand_damaged_copies),
        cmocka_unit_test(skips_fields_that_were_added_later),
        cmocka_unit_test(survives_each_failed_allocation),
        cmocka_unit_test(messages_come_back_whole_and_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
