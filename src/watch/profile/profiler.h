/* The watcher of `anycl profile`. It times commands by their events, which it asks for where the program does not. */
#ifndef ANYCL_WATCH_PROFILE_PROFILER_H
#define ANYCL_WATCH_PROFILE_PROFILER_H

#include "bundle/containers/buffer.h"
#include "watch/profile/records.h"
#include "watch/watcher.h"

/* log.c: any thread may write. */
void write_record(struct profile_record record, const struct bytes *texts, size_t text_count);
void write_named_record(struct profile_record record, const char *name);
void forget_log(void); /* in the child of a fork */

/* queues.c: takes over a reference to the event, and copies the name. */
void await_command(cl_command_queue handle, cl_event event, const struct profile_record *record, const char *name);
void collect_ended_commands(void);
void watch_queues(struct dispatch *table);
void *queue_extension(const char *name); /* the function that takes the place of a driver's, or NULL */

/* commands.c */
void note_lanes(uint32_t lane_count);
void watch_commands(struct dispatch *table);
void *command_extension(const char *name);

/* builds.c */
void watch_builds(struct dispatch *table);

/* profiler.c */
uint64_t this_thread(void);
void *find_extension(cl_device_id device, const char *name); /* the driver's own */

#endif
