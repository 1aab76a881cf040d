// A table of signatures, and what to tell a user who has brought each.
#include "base/decode/foreign.h"

#include "base/decode/text.h"

#define EXPORT_KERAS "export a Keras model as a SavedModel, with model.export(DIR), and give DIR"
#define UNPACK "unpack it first: only gzip is read directly"

static const FileDescription
    lfs = {"a Git LFS pointer, not the file itself", "run `git lfs pull`"},
    html = {"an HTML page", "the download gave a web page: use the link to the raw file"},
    xml = {"an XML document", "if it was downloaded, it may hold the server's error"},
    json = {"JSON", "protos are read in binary or text form; " EXPORT_KERAS},
    hdf5 = {"an HDF5 file, such as a Keras .h5 model", EXPORT_KERAS},
    zip = {"a zip archive, such as a .keras model or an .npz",
           EXPORT_KERAS "; unpack any other archive"},
    tflite = {"a TensorFlow Lite model", "give the SavedModel or graph that it was converted from"},
    mlir = {"MLIR, such as StableHLO",
            "the `tfprep hlo` commands read its portable artifacts: serialise text with "
            "jaxlib.mlir.dialects.stablehlo.serialize_portable_artifact_str(text, \"1.13.0\")"},
    tar = {"a tar archive", "unpack it, and give the file or the SavedModel's folder inside"},
    gzip = {"compressed with gzip", "unpack it first"}, xz = {"compressed with xz", UNPACK},
    bzip2 = {"compressed with bzip2", UNPACK}, zstd = {"compressed with zstd", UNPACK},
    wide = {"text in UTF-32, or in UTF-16 with no byte-order mark", "save it as UTF-8"},
    utf16 = {"saved as UTF-16 text", "Windows PowerShell's > does that to a binary file"};

enum { FIRST_WORD = -1 }; // In place of an offset: after any space, and in either case.

static const struct {
  int offset;
  Span signature;
  const FileDescription *format;
} signatures[] = {
    {0, SPAN_INIT("\x89HDF"), &hdf5},
    {0, SPAN_INIT("PK\3\4"), &zip},
    {0, SPAN_INIT("ML\xefR"), &mlir},
    {0, SPAN_INIT("\x1f\x8b\x08"), &gzip},
    {0, SPAN_INIT("\3757zXZ"), &xz},
    {0, SPAN_INIT("BZh"), &bzip2},
    {0, SPAN_INIT("\x28\xb5\x2f\xfd"), &zstd},
    {0, SPAN_INIT("\xff\xfe\0\0"), &wide},
    {0, SPAN_INIT("\0\0\xfe\xff"), &wide},
    {0, SPAN_INIT("\xff\xfe"), &utf16},
    {2, SPAN_INIT("\0\0TFL3"), &tflite},
    {257, SPAN_INIT("ustar\0"), &tar},
    {257, SPAN_INIT("ustar  \0"), &tar},
    {FIRST_WORD, SPAN_INIT("version https://git-lfs"), &lfs},
    {FIRST_WORD, SPAN_INIT("<!doctype html"), &html},
    {FIRST_WORD, SPAN_INIT("<!--"), &html},
    {FIRST_WORD, SPAN_INIT("<html"), &html},
    {FIRST_WORD, SPAN_INIT("<head"), &html},
    {FIRST_WORD, SPAN_INIT("<?xml"), &xml},
    {FIRST_WORD, SPAN_INIT("module @"), &mlir},
    {FIRST_WORD, SPAN_INIT("module attributes"), &mlir},
    {FIRST_WORD, SPAN_INIT("func.func "), &mlir},
    {FIRST_WORD, SPAN_INIT("\"builtin.module\""), &mlir},
    {FIRST_WORD, SPAN_INIT("#loc"), &mlir},
};

static bool has_signature(Span bytes, int offset, Span signature) {
  if (offset != FIRST_WORD) return span_starts_with(span_drop(bytes, (size_t)offset), signature);
  bytes = span_take(span_trim(bytes), signature.size);
  for (size_t i = 0; i < bytes.size; i++) {
    char each = bytes.data[i];
    if ((is_letter(each) ? each | 0x20 : each) != signature.data[i]) return false;
  }
  return bytes.size == signature.size;
}

// ASCII in UTF-16 has a zero in every other byte.
static bool is_unmarked_utf16(Span bytes) {
  enum { JUDGED = 16 };
  if (bytes.size < JUDGED) return false;
  for (size_t i = 1; i < JUDGED; i++)
    if ((bytes.data[i] == '\0') == (bytes.data[i - 1] == '\0')) return false;
  return true;
}

const FileDescription *foreign_format(Span bytes) {
  for (size_t i = 0; i < COUNT_OF(signatures); i++)
    if (has_signature(bytes, signatures[i].offset, signatures[i].signature))
      return signatures[i].format;
  if (is_unmarked_utf16(bytes)) return &wide;
  if (!text_is_plain(bytes)) return NULL;
  Span text = span_trim(bytes);
  if (span_consume(&text, SPAN("{")))
    return span_starts_with(span_trim(text), SPAN("\"")) ? &json : NULL;
  // HLO text too may start with a computation that is named "module".
  return span_contains(span_take(text, 512), SPAN("  func.func ")) ? &mlir : NULL;
}

static bool has_bare_line_feed(Span bytes) {
  for (size_t at; (at = span_find_byte(bytes, '\n')) != SPAN_NOT_FOUND;) {
    if (at == 0 || bytes.data[at - 1] != '\r') return true;
    bytes = span_drop(bytes, at + 1);
  }
  return false;
}

// A message has a line feed early on, as the tag of field 1. A checkpoint has them only by chance.
size_t find_text_mode_damage(Span bytes, const char **cause) {
  enum { EARLY = 256 };
  Span head = span_take(bytes, EARLY);
  if (text_is_plain(bytes)) return SPAN_NOT_FOUND;
  *cause = "newline conversion: every LF has become CR LF";
  size_t at = span_find(bytes, SPAN("\r\n"));
  if (at != SPAN_NOT_FOUND && !has_bare_line_feed(bytes)) return at;
  *cause = "newline conversion: every LF has become CR";
  if (span_starts_with(bytes, SPAN("\r")) && span_find_byte(bytes, '\n') == SPAN_NOT_FOUND)
    return 0;
  *cause = "being decoded as UTF-8, which replaced some bytes";
  return span_find(head, SPAN("\xef\xbf\xbd"));
}
