/* `anycl run` points OCL_ICD_VENDORS at a folder that lists AnyCL alone, for a program that has a loader of its own.
 * With these variables the runtime knows that folder, and finds the drivers that it hides. */
#ifndef ANYCL_RUNTIME_DRIVERS_LOADING_RUN_VARIABLES_H
#define ANYCL_RUNTIME_DRIVERS_LOADING_RUN_VARIABLES_H

#define RUN_FOLDER_VARIABLE "ANYCL_RUN_FOLDER"
#define RUN_VENDORS_VARIABLE "ANYCL_RUN_VENDORS" /* what OCL_ICD_VENDORS was before */

#endif
