// Messages for tests, to and from their text form.
#ifndef TFPREP_TESTS_SUPPORT_PROTOS_H
#define TFPREP_TESTS_SUPPORT_PROTOS_H

#include "proto/message.h"
#include "tests/support/fixture.h"

// Reads `content`, which must outlive the result, as a file named "in".
bool read_message(Context *context, ProtoType type, Span content, ProtoForm form, ProtoFile *file);

// Fails the test if the text is refused.
Span wire_of_text(Context *context, ProtoType type, const char *text);

// On one line.
const char *text_of_wire(Context *context, ProtoType type, Span wire);

void assert_bytes_equal(Span actual, Span expected);

#endif
