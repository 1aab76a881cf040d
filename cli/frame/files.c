// Opens a command's inputs, and chooses the forms that it reads and writes.
#include "cli/frame/files.h"

#include <stdio.h>
#include <unistd.h>

#include "base/io/input.h"
#include "proto/encode.h"

const Option output_option = {"output", 'o', "FILE", "write here, not to standard output"};
const Option to_option = {"to", 0, "pb|pbtxt|hlo|stablehlo|txt",
                          "the output format (default: by the suffix of -o)"};
const Option format_option = {"format", 0, "pb|pbtxt|hlo|txt",
                              "the input format (default: detected)"};
const Option ignore_unknown_fields_option = {"ignore-unknown-fields", 0, NULL,
                                             "skip unknown fields in text protos"};

const char *claim_input(Invocation *call, const char *path) {
  if (path && strcmp(path, "-") != 0) return path;
  if (!path && isatty(STDIN_FILENO)) {
    usage_error(call, "there is no input: name a file, pipe one in, or pass - to type it");
    return NULL;
  }
  if (call->has_read_stdin) {
    usage_error(call, "only one input can come from standard input");
    return NULL;
  }
  call->has_read_stdin = true;
  return "-";
}

const Source *open_path(Invocation *call, const char *path) {
  path = claim_input(call, path);
  return path ? input_open(call->arena, path) : NULL;
}

const Source *open_input(Invocation *call) { return open_path(call, operand_or_null(call, 0)); }

static bool form_of_option(const Invocation *call, const Option *option, FileForm text,
                           FileForm *form) {
  *form = form_named(option_value(call, option), text);
  if (!is_module_text(*form) || text == FORM_HLO) return true;
  return usage_error(call, "--%s %s is only for HLO modules: use pb or pbtxt", option->name,
                     option_value(call, option));
}

bool input_form(const Invocation *call, FileForm text, FileForm *form) {
  return form_of_option(call, &format_option, text, form);
}

bool output_form(const Invocation *call, FileForm text, FileForm otherwise, FileForm *form) {
  if (!form_of_option(call, &to_option, text, form)) return false;
  if (*form == FORM_UNKNOWN) *form = form_of_path(output_path(call), text);
  if (is_module_text(*form) && text != FORM_HLO)
    return usage_error(call, "%s does not write HLO, as the suffix of -o asks",
                       call->command->name);
  if (*form == FORM_UNKNOWN)
    *form = writes_to_stdout(call) && isatty(STDOUT_FILENO) ? text : otherwise;
  return true;
}

static bool is_listed(const char *list, const char *word) {
  for (Span rest = span_of(list); rest.size;)
    if (span_is(span_split(&rest, ' '), word)) return true;
  return false;
}

void warn_of_suffix(const Invocation *call, const char *what) {
  const char *dot = strrchr(output_path(call), '.');
  if (!dot || option_given(call, &to_option)) return;
  bool is_code =
      is_listed("h hh hpp hxx c cc cpp cxx inc s S o obj a lib so dll dylib wasm", dot + 1);
  if (!is_code && !is_listed("ll mlir py json npy onnx tflite h5 keras dot svg", dot + 1)) return;
  Diagnostic *warning =
      report_warning(call->context, location_of_file(&(Source){output_path(call)}),
                     "this will hold %s as a binary proto, despite its suffix", what);
  if (is_code) report_hint(call->context, warning, "`tfprep compile` writes a model as C");
}

const char *output_path(const Invocation *call) {
  const char *path = option_value(call, &output_option);
  return path ? path : "-";
}

void write_message(Invocation *call, const char *path, ProtoType type, Span wire, FileForm form) {
  Rope message = {.arena = call->arena}, content = {.arena = call->arena};
  rope_append_view(&message, wire);
  if (proto_encode(type, &message, proto_form(form), &content))
    outputs_add(&call->outputs, path, &content);
}

void write_text(Invocation *call, const Buffer *text) {
  outputs_add_span(&call->outputs, output_path(call), buffer_span(text));
}

void print_note(Span text) {
  if (text.size) (void)fwrite(text.data, 1, text.size, stderr);
}
