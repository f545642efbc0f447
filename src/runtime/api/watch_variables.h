/* How `anycl check` and `anycl profile` put a watcher between a program and its runtime. A program linked today will
 * meet a newer command, so these names never change. */
#ifndef ANYCL_RUNTIME_API_WATCH_VARIABLES_H
#define ANYCL_RUNTIME_API_WATCH_VARIABLES_H

#define WATCHER_VARIABLE "ANYCL_WATCHER"           /* a library that has clInitLayer, as in cl_loader_layers */
#define WATCH_FOLDER_VARIABLE "ANYCL_WATCH_FOLDER" /* where it leaves files for the command */

#endif
