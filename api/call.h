// What every public function that can fail starts and ends with:
//
//   API_BEGIN(call, context);
//   ...
//   return api_end(&call);
#ifndef TFPREP_API_CALL_H
#define TFPREP_API_CALL_H

#include "base/report/diagnostic.h"
#include "base/rope.h"
#include "proto/message.h"
#include "tfprep/context.h"

typedef struct {
  Context *context;
  jmp_buf escape;
  jmp_buf *outer;
  Arena *volatile result, *volatile scratch;
} ApiCall;

// Forgets the last call's diagnostics, and makes the function return if memory runs out.
#define API_BEGIN(call, context)                                                                   \
  ApiCall call;                                                                                    \
  api_begin(&(call), context);                                                                     \
  if (setjmp((call).escape)) return api_end(&(call))

void api_begin(ApiCall *call, Context *context);
tfp_status api_end(ApiCall *call);

// An arena for the object that the call makes, which is freed if the call fails; and one that is
// freed in any case.
Arena *api_result_arena(ApiCall *call);
Arena *api_scratch_arena(ApiCall *call);

// A copy of the caller's bytes, as an input with this name (which may be NULL).
const Source *api_copy_input(Arena *arena, const char *name, const void *data, size_t size);

// Makes the call's result a buffer with a copy of `content`.
tfp_buffer *api_buffer(ApiCall *call, const Rope *content);
tfp_buffer *api_buffer_of_span(ApiCall *call, Span content);

// The same for a small message in the form asked for, or NULL after reporting.
tfp_buffer *api_buffer_of_message(ApiCall *call, ProtoType type, Span wire, tfp_form form);

// Returns false after reporting a form that a protobuf does not have.
bool api_proto_form(Context *context, tfp_form form, ProtoForm *result);

#endif
