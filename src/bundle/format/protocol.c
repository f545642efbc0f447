/* Requests to the compiler and its replies. A field is added at the end of its record, and never moved or removed. */
#include "bundle/format/protocol.h"

#include "bundle/format/encoding.h"

#define REQUEST_MAGIC "\211CLQ\r\n\032\n"
#define REPLY_MAGIC "\211CLR\r\n\032\n"

void anycl__request_write(const struct compiler_request *request, struct buffer *output)
{
    size_t start = anycl__begin_envelope(output, REQUEST_MAGIC, PROTOCOL_VERSION);
    anycl__put_number(output, request->action);
    anycl__put_number(output, request->runtime_abi);
    anycl__put_number(output, request->bundle_version);
    anycl__put_number(output, request->absent_features);
    anycl__put_text(output, request->targets);
    anycl__put_text(output, request->options);
    anycl__put_text(output, request->plan);
    anycl__put_bytes(output, request->source);
    anycl__put_number(output, request->header_count);
    for (uint32_t i = 0; i < request->header_count; i++) {
        anycl__put_text(output, request->headers[i].name);
        anycl__put_bytes(output, request->headers[i].text);
    }
    anycl__put_number(output, request->input_count);
    for (uint32_t i = 0; i < request->input_count; i++)
        anycl__put_bytes(output, request->inputs[i]);
    anycl__put_number(output, request->flags);
    anycl__put_text(output, request->kernel);
    anycl__put_text(output, request->source_folder);
    anycl__put_text(output, request->guise);
    anycl__put_text(output, request->parameters);
    for (unsigned d = 0; d < 3; d++)
        anycl__put_number(output, request->span_size[d]);
    anycl__end_envelope(output, start, 0);
}

enum bundle_status anycl__request_read(const void *data, size_t size, struct pool *pool,
                                       struct compiler_request *request)
{
    enum bundle_status status = BUNDLE_OK;
    struct cursor body = {.status = &status, .pool = pool};
    anycl__open_envelope((struct bytes){data, size}, REQUEST_MAGIC, PROTOCOL_VERSION, &body);
    request->action = anycl__take_number(&body);
    request->runtime_abi = anycl__take_number(&body);
    request->bundle_version = anycl__take_number(&body);
    request->absent_features = anycl__take_number(&body);
    request->targets = anycl__take_text(&body);
    request->options = anycl__take_text(&body);
    request->plan = anycl__take_text(&body);
    request->source = anycl__take_bytes(&body);
    struct request_header *headers = anycl__take_list(&body, sizeof *headers, &request->header_count);
    for (uint32_t i = 0; i < request->header_count; i++) {
        headers[i].name = anycl__take_text(&body);
        headers[i].text = anycl__take_bytes(&body);
    }
    struct bytes *inputs = anycl__take_list(&body, sizeof *inputs, &request->input_count);
    for (uint32_t i = 0; i < request->input_count; i++)
        inputs[i] = anycl__take_bytes(&body);
    bool has_more = body.at != body.end;
    request->flags = has_more ? anycl__take_number(&body) : 0;
    request->kernel = has_more ? anycl__take_text(&body) : "";
    request->source_folder = body.at != body.end ? anycl__take_text(&body) : "";
    request->guise = body.at != body.end ? anycl__take_text(&body) : "";
    request->parameters = body.at != body.end ? anycl__take_text(&body) : "";
    for (unsigned d = 0; d < 3; d++)
        request->span_size[d] = body.at != body.end ? anycl__take_number(&body) : 0;
    request->headers = headers;
    request->inputs = inputs;
    return status;
}

void anycl__reply_write(const struct compiler_reply *reply, struct buffer *output)
{
    size_t start = anycl__begin_envelope(output, REPLY_MAGIC, PROTOCOL_VERSION);
    anycl__put_number(output, reply->status);
    anycl__put_text(output, reply->log);
    anycl__put_bytes(output, reply->bundle);
    anycl__put_number(output, reply->cacheable);
    anycl__put_number(output, reply->file_count);
    for (uint32_t i = 0; i < reply->file_count; i++) {
        anycl__put_text(output, reply->files[i].path);
        anycl__put_number(output, reply->files[i].absent);
        anycl__put_hash(output, reply->files[i].content);
    }
    anycl__put_number(output, reply->tool_count);
    for (uint32_t i = 0; i < reply->tool_count; i++) {
        anycl__put_text(output, reply->tools[i].path);
        anycl__put_hash(output, reply->tools[i].stamp);
    }
    anycl__put_number(output, reply->is_outline);
    anycl__put_hash(output, reply->module_hash);
    anycl__put_bytes(output, reply->module);
    anycl__end_envelope(output, start, 0);
}

enum bundle_status anycl__reply_read(const void *data, size_t size, struct pool *pool, struct compiler_reply *reply)
{
    enum bundle_status status = BUNDLE_OK;
    struct cursor body = {.status = &status, .pool = pool};
    anycl__open_envelope((struct bytes){data, size}, REPLY_MAGIC, PROTOCOL_VERSION, &body);
    reply->status = anycl__take_number(&body);
    reply->log = anycl__take_text(&body);
    reply->bundle = anycl__take_bytes(&body);
    reply->cacheable = anycl__take_number(&body);
    struct reply_file *files = anycl__take_list(&body, sizeof *files, &reply->file_count);
    for (uint32_t i = 0; i < reply->file_count; i++) {
        files[i].path = anycl__take_text(&body);
        files[i].absent = anycl__take_number(&body);
        files[i].content = anycl__take_hash(&body);
    }
    struct reply_tool *tools = anycl__take_list(&body, sizeof *tools, &reply->tool_count);
    for (uint32_t i = 0; i < reply->tool_count; i++) {
        tools[i].path = anycl__take_text(&body);
        tools[i].stamp = anycl__take_hash(&body);
    }
    bool has_more = body.at != body.end;
    reply->is_outline = has_more && anycl__take_number(&body);
    reply->module_hash = has_more ? anycl__take_hash(&body) : (struct hash){{0}};
    reply->module = has_more ? anycl__take_bytes(&body) : (struct bytes){0};
    reply->files = files;
    reply->tools = tools;
    return status;
}
