// The forms that files are read and written in, and the names and suffixes that choose them.
#ifndef TFPREP_DRIVER_FORM_H
#define TFPREP_DRIVER_FORM_H

#include "hlo/load.h"
#include "proto/message.h"

// FORM_LISTING is text for people, which is only written.
typedef enum { FORM_UNKNOWN, FORM_PB, FORM_PBTXT, FORM_HLO, FORM_STABLEHLO, FORM_LISTING } FileForm;

// What a name, which may be NULL, or a path's suffix says; or FORM_UNKNOWN. `text` is the text form
// of what is read or written, which is what "txt" means.
FileForm form_named(const char *name, FileForm text);
FileForm form_of_path(const char *path, FileForm text);

static inline bool is_module_text(FileForm form) {
  return form == FORM_HLO || form == FORM_STABLEHLO;
}

static inline ProtoForm proto_form(FileForm form) {
  return form == FORM_UNKNOWN ? PROTO_DETECT : form == FORM_PB ? PROTO_BINARY : PROTO_TEXT;
}

// For any but FORM_LISTING.
HloForm hlo_form(FileForm form);

#endif
