/* The runtime's half of `anycl record`. Each program that is built from source is at once built for every target too,
 * while its headers and working folder are still those that it knew, and left as a file for the command to gather.
 * Outside a recording these functions do nothing. A program linked today will meet a newer command, so the names below
 * never change. */
#ifndef ANYCL_RUNTIME_PROGRAMS_RECORDING_H
#define ANYCL_RUNTIME_PROGRAMS_RECORDING_H

#include "bundle/format/protocol.h"

#define RECORDING_FOLDER_VARIABLE "ANYCL_RECORD_FOLDER"
#define RECORDING_SPARE_VARIABLE "ANYCL_RECORD_SPARE_FOLDER"
#define RECORDING_TARGETS_VARIABLE "ANYCL_RECORD_TARGETS"
#define RECORDING_PARAMETERS_VARIABLE "ANYCL_RECORD_PARAMETERS"

/* The files are bundles of one program, and messages to be shown. */
#define RECORDED_PROGRAM_SUFFIX ".clb"
#define RECORDED_WARNING_SUFFIX ".warning"
#define RECORDED_ERROR_SUFFIX ".error"
#define RECORDED_BINARY_SUFFIX ".binary"   /* empty, and named by the hash of a binary that was handed out */
#define RECORDED_NUMBERS_SUFFIX ".numbers" /* for the program of its name: see fingerprint.h. A NUL ends the names. */
#define RECORDED_PENDING_SUFFIX ".pending" /* empty, and there while the program of its name is being compiled */

/* The command makes this file. Removing it takes no room, and says that a program is missing. */
#define RECORDING_WHOLE_MARK "whole"

struct translation;

bool anycl__is_recording(void);

/* Takes a translation that has built source. */
void anycl__record_build(const struct translation *translation);

/* Takes a request to compile or link for the built-in device, and what came of it: see parts.h. */
void anycl__record_part(struct compiler_request request, const struct bundle_program *result);

/* A binary that the application is given, and one that it makes a program from. Only one of the first kind is known to
 * have its source in the recording. */
void anycl__record_binary(struct bytes binary);
void anycl__record_use_of_binary(struct bytes binary);

/* The command shows each warning once, however often it is given. */
void anycl__record_warning(const char *text);

/* The same for a program that cannot be recorded, which makes the command fail. */
void anycl__record_loss(const char *reason);

#endif
