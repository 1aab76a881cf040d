#include "driver/form.h"

FileForm form_named(const char *name, FileForm text) {
  if (!name) return FORM_UNKNOWN;
  if (strcmp(name, "pb") == 0) return FORM_PB;
  if (strcmp(name, "pbtxt") == 0) return FORM_PBTXT;
  if (strcmp(name, "hlo") == 0) return FORM_HLO;
  if (strcmp(name, "stablehlo") == 0 || strcmp(name, "mlir") == 0) return FORM_STABLEHLO;
  return strcmp(name, "txt") == 0 ? text : FORM_UNKNOWN;
}

// MLIR has dialects for graphs too, so its suffix says nothing of what is not a module.
FileForm form_of_path(const char *path, FileForm text) {
  const char *dot = strrchr(path, '.');
  FileForm form = form_named(dot ? dot + 1 : NULL, text);
  return form == FORM_STABLEHLO && text != FORM_HLO ? FORM_UNKNOWN : form;
}

HloForm hlo_form(FileForm form) {
  static const HloForm forms[] = {[FORM_UNKNOWN] = HLO_FORM_DETECT,
                                  [FORM_PB] = HLO_FORM_PB,
                                  [FORM_PBTXT] = HLO_FORM_PBTXT,
                                  [FORM_HLO] = HLO_FORM_TEXT,
                                  [FORM_STABLEHLO] = HLO_FORM_STABLEHLO};
  return forms[form];
}
