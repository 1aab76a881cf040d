// Refusals that a shell cannot set up cheaply.
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/lower.h"
#include "driver/module.h"
#include "tests/support/fixture.h"

// The constant claims bytes that are not there, so reading them would be a crash.
static void weights_past_the_limit_are_refused_unread(void **state) {
  Arena *arena = arena_new(*state);
  ModelOptions options = model_options_new(arena, "lower");
  LoweredModel lowered;
  assert_true(model_options_set(&options, "fetch", "w"));
  assert_true(driver_read(
      text_source(*state, "g",
                  "node { name: 'w' op: 'Const' attr { key: 'dtype' value { type: DT_FLOAT } }"
                  "attr { key: 'value' value { tensor { dtype: DT_FLOAT float_val: 1 } } } }"),
      &options, OPEN_TO_LOWER, &lowered.opened));
  OpenedModel opened = lowered.opened;
  assert_true(driver_lower_opened(&opened, &lowered));
  const Shape *vast = shape_array(arena, TYPE_F32, INTS(600000000));
  hlo_set(lowered.module->entry->root->operands[0], ATTR_LITERAL,
          (HloValue){.literal = literal_view(arena, vast, "")});
  for (HloForm form = HLO_FORM_PB; form <= HLO_FORM_TEXT; form++) {
    assert_false(driver_write_module(&(Rope){arena}, lowered.module, (HloWriteOptions){form}));
    assert_non_null(strstr(rendered_diagnostics(*state), "take 2400000000 bytes"));
    assert_reported(*state, "--keep-variables all --variables-out DIR");
  }
}

// Root may enter any folder, so it looks as another user.
static void a_closed_folder_is_called_that(void **state) {
  enum { NOBODY = 65534 };
  char folder[] = "/tmp/tfprep-closed-XXXXXX";
  assert_non_null(mkdtemp(folder));
  assert_int_equal(chmod(folder, 0), 0);
  bool is_root = geteuid() == 0;
  if (is_root) assert_int_equal(seteuid(NOBODY), 0);
  const Source *source = driver_open_source(arena_new(*state), folder, PROTO_DETECT);
  if (is_root) assert_int_equal(seteuid(0), 0);
  assert_int_equal(rmdir(folder), 0);
  assert_null(source);
  assert_reported(*state, "cannot enter this folder: Permission denied");
}

int main(void) {
  return RUN_TESTS(TEST(weights_past_the_limit_are_refused_unread),
                   TEST(a_closed_folder_is_called_that));
}
