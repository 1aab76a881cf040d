// The public functions for contexts and their diagnostics.
#include "api/call.h"

#define OUT_OF_MEMORY "out of memory"

const char *tfp_version(void) { return TFPREP_VERSION; }
tfp_context *tfp_context_new(void) { return context_new(); }
void tfp_context_free(tfp_context *context) { context_free(context); }

void tfp_context_set_read_flags(tfp_context *context, unsigned flags) {
  context->reading = (Reading){.ignores_unknown_fields = flags & TFP_READ_IGNORE_UNKNOWN_FIELDS,
                               .warns_if_unportable = flags & TFP_READ_WARN_IF_UNPORTABLE};
}

static void render(Context *context, void *report) {
  Buffer text = {.arena = context->arena};
  diagnostics_render(context, false, &text);
  *(const char **)report = buffer_text(&text);
}

const char *tfp_context_report(tfp_context *context) {
  const char *report = "";
  if (context->first_diagnostic) context_run(context, render, &report);
  return context->out_of_memory ? "tfprep: error: " OUT_OF_MEMORY "\n" : report;
}

int tfp_context_diagnostic(const tfp_context *context, size_t index, tfp_diagnostic *diagnostic) {
  const Diagnostic *each = context->first_diagnostic;
  for (; each && index; index--) each = each->next;
  if (each)
    *diagnostic = (tfp_diagnostic){each->severity == SEVERITY_ERROR,
                                   each->message,
                                   each->file,
                                   each->line,
                                   each->column,
                                   each->offset,
                                   each->path,
                                   each->hints.items,
                                   each->hints.count};
  else if (index == 0 && context->out_of_memory) *diagnostic = (tfp_diagnostic){1, OUT_OF_MEMORY};
  else return 0;
  return 1;
}
