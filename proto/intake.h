// The way in for every input. Before a reader starts, it undoes how the file was saved; when the
// reader is done, it puts the cause in place of errors that are only its symptoms. A clean file is
// neither copied nor read beyond its two ends. See docs/inputs.md.
#ifndef TFPREP_PROTO_INTAKE_H
#define TFPREP_PROTO_INTAKE_H

#include "proto/kind.h"
#include "proto/message.h"

// The source without compression and, if it is text, as plain UTF-8. Doing this again changes
// nothing. NULL after reporting, or for NULL.
const Source *intake_decode(Arena *arena, const Source *source, ProtoForm form);

// Ends a reading of the decoded `source` that began at `start`. Returns `is_read`, or false if the
// file only passed for the kind that was wanted.
bool intake_finish(Context *context, const Source *source, FileKind wanted, ReportMark start,
                   bool is_read);

// For a file that is read in parts, after a fault. If `head`, its start, is that of a format that
// is not ours, says so in place of the errors since `start`.
void intake_blame_format(Context *context, const Source *source, Span head, FileKind wanted,
                         ReportMark start);

// All of it, for a file that is one message. Returns false after reporting.
bool intake_read(Arena *arena, const Source *source, FileKind kind, ProtoType type, ProtoForm form,
                 ProtoFile *file);

#endif
