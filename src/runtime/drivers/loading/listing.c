/* Lists the installed drivers as cl_khr_icd describes, with the variables that Khronos's loader and ocl-icd read. */
#include "runtime/drivers/loading/driver.h"

#include "bundle/source/text.h"
#include "os/ascii.h"
#include "os/environment.h"
#include "os/library.h"
#include "os/path.h"
#include "runtime/core/log.h"
#include "runtime/drivers/loading/run_variables.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_VENDORS "/etc/OpenCL/vendors"
#define NVIDIA_LIBRARY "libnvidia-opencl.so.1"

enum { ICD_FILE_LIMIT = 64 << 10 };

static char *copy_text(const char *text, size_t length)
{
    struct buffer copy = {0};
    anycl__buffer_append(&copy, text, length);
    return copy.data;
}

static bool is_same_library(const struct driver *left, const struct driver *right)
{
    for (size_t i = 0; i < left->files.count; i++)
        for (size_t j = 0; j < right->files.count; j++)
            if (strcmp(left->files.names[i], right->files.names[j]) == 0)
                return true;
    return left->library && strcmp(left->library, right->library) == 0;
}

static const struct driver *find_twin(const struct driver_list *list, size_t count, const struct driver *driver)
{
    for (size_t i = 0; i < count; i++)
        if (is_same_library(&list->drivers[i], driver))
            return &list->drivers[i];
    return NULL;
}

/* Returns NULL if there is no room. */
static struct driver *add_entry(struct driver_list *list, const char *origin)
{
    char *copy = list->count < MAX_DRIVERS ? copy_text(origin, strlen(origin)) : NULL;
    if (!copy) {
        anycl__log("no room for the driver of %s", origin);
        return NULL;
    }
    struct driver *driver = &list->drivers[list->count++];
    *driver = (struct driver){.origin = copy};
    return driver;
}

static void add_library(struct driver_list *list, const char *origin, const char *library)
{
    struct driver *driver = add_entry(list, origin);
    if (!driver)
        return;
    driver->library = copy_text(library, strlen(library));
    if (!driver->library || !anycl__library_files(driver->library, &driver->files)) {
        snprintf(driver->reason, sizeof driver->reason, "memory ran out");
        return;
    }
    const struct driver *twin = find_twin(list, list->count - 1, driver);
    if (twin)
        snprintf(driver->reason, sizeof driver->reason, "it is listed twice, first in %s", twin->origin);
    else if (strstr(anycl__path_name(driver->library), "anycl-icd"))
        snprintf(driver->reason, sizeof driver->reason, "it is AnyCL's own device, which is built in");
    else if (!anycl__libraries_available())
        snprintf(driver->reason, sizeof driver->reason, "a fully static program cannot load drivers");
}

char *anycl__read_listing(const void *data, size_t size)
{
    struct buffer text = {0};
    anycl__text_decode(data, size, &text);
    const char *line = text.failed ? "" : anycl__buffer_text(&text);
    line += strspn(line, " \t\r\n");
    size_t length = strcspn(line, "\r\n");
    while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    char *library = length > 0 ? copy_text(line, length) : NULL;
    anycl__buffer_free(&text);
    return library;
}

static void add_unusable(struct driver_list *list, const char *origin, const char *problem)
{
    struct driver *driver = add_entry(list, origin);
    if (driver)
        snprintf(driver->reason, sizeof driver->reason, "the listing is unusable: %s", problem);
}

static void add_icd_file(struct driver_list *list, const char *path)
{
    size_t size = 0;
    struct os_file_status status;
    bool is_special = anycl__file_status(path, &status) && !status.is_regular;
    char *text = is_special ? NULL : anycl__file_read(path, ICD_FILE_LIMIT, &size);
    const char *problem = is_special ? "it is not a file" : text ? "it names no library" : strerror(errno);
    char *library = text ? anycl__read_listing(text, size) : NULL;

    if (library)
        add_library(list, path, library);
    else
        add_unusable(list, path, problem);
    free(library);
    free(text);
}

static void add_icd_file_in(struct driver_list *list, const char *folder, const char *name)
{
    char *path = anycl__path_join(folder, name);
    if (path)
        add_icd_file(list, path);
    free(path);
}

static void add_folder(struct driver_list *list, const char *folder)
{
    struct os_names names;
    anycl__folder_list(folder, &names);
    for (size_t i = 0; i < names.count; i++)
        if (has_extension(names.names[i], ".icd"))
            add_icd_file_in(list, folder, names.names[i]);
    anycl__names_free(&names);
}

static void add_named_libraries(struct driver_list *list)
{
    struct os_names names = {0};
    anycl__path_list_split(anycl__trusted_variable("OCL_ICD_FILENAMES"), &names);
    for (size_t i = 0; i < names.count; i++)
        add_library(list, "OCL_ICD_FILENAMES", names.names[i]);
    anycl__names_free(&names);
}

/* OCL_ICD_VENDORS is a folder, an .icd file (perhaps one in the usual folder) or a library. */
static void add_chosen_vendors(struct driver_list *list, const char *chosen, const char *usual_folder)
{
    struct os_file_status status;
    bool exists = anycl__file_status(chosen, &status);
    if (exists && status.is_folder)
        add_folder(list, chosen);
    else if (!has_extension(chosen, ".icd"))
        add_library(list, "OCL_ICD_VENDORS", chosen);
    else if (exists || strchr(chosen, '/'))
        add_icd_file(list, chosen);
    else
        add_icd_file_in(list, usual_folder, chosen);
}

/* Containers get NVIDIA's libraries from their host, but often no .icd file. */
static void add_unlisted_nvidia(struct driver_list *list)
{
    struct driver nvidia = {.library = NVIDIA_LIBRARY};
    if (anycl__library_files(nvidia.library, &nvidia.files) && nvidia.files.count &&
        !find_twin(list, list->count, &nvidia))
        add_library(list, "the library path", nvidia.library);
    anycl__names_free(&nvidia.files);
}

void anycl__list_drivers(struct driver_list *list)
{
    const char *vendors = anycl__variable("ANYCL_VENDORS"), *system = anycl__system_opencl_library();
    list->count = 0;
    if (anycl__means_none(vendors))
        return;
    if (system) {
        add_library(list, "the system", system);
        return;
    }

    const char *chosen = anycl__trusted_variable("OCL_ICD_VENDORS");
    const char *run_folder = anycl__trusted_variable(RUN_FOLDER_VARIABLE);
    if (chosen && run_folder && strcmp(chosen, run_folder) == 0)
        chosen = anycl__trusted_variable(RUN_VENDORS_VARIABLE);
    const char *usual_folder = anycl__trusted_variable("OPENCL_VENDOR_PATH");
    usual_folder = usual_folder ? usual_folder : DEFAULT_VENDORS;
    add_named_libraries(list);
    if (chosen) {
        add_chosen_vendors(list, chosen, usual_folder);
    } else {
        add_folder(list, usual_folder);
        add_unlisted_nvidia(list);
    }
}
