#include "graph/value/data_type.h"
#include "tests/support/fixture.h"
#include "tfprep/ops.h"

// The kernel after the call, as text without its white space.
static const char *allow(Context *context, const char *kernel, const char *constraint, int type) {
  tfp_buffer *result;
  assert_int_equal(tfp_kernel_allow_type(context, kernel, strlen(kernel), constraint, type,
                                         TFP_FORM_PBTXT, &result),
                   TFP_OK);
  Buffer text = {.arena = context->arena};
  for (const char *at = tfp_buffer_data(result); *at; at++)
    if (!is_space(*at)) buffer_append_byte(&text, *at);
  return buffer_text(&text);
}

#define CONSTRAINT(name, types) "constraint{name:\"" name "\"allowed_values{list{" types "}}}"

static void a_type_joins_its_own_constraint_once(void **state) {
  const char *kernel = CONSTRAINT("T", "type:DT_FLOAT");
  assert_string_equal(allow(*state, kernel, "T", DT_INT32),
                      CONSTRAINT("T", "type:DT_FLOATtype:DT_INT32"));
  assert_string_equal(allow(*state, kernel, "T", DT_FLOAT), kernel);
  assert_string_equal(allow(*state, kernel, "U", DT_BOOL),
                      CONSTRAINT("T", "type:DT_FLOAT") CONSTRAINT("U", "type:DT_BOOL"));
}

static void the_list_has_the_ops_that_lower_and_no_others(void **state) {
  tfp_buffer *list;
  assert_int_equal(tfp_ops_list(*state, TFP_FORM_PBTXT, &list), TFP_OK);
  assert_non_null(strstr(tfp_buffer_data(list), "op: \"Conv2D\""));
  assert_null(strstr(tfp_buffer_data(list), "op: \"DecodeJpeg\""));
}

int main(void) {
  return RUN_TESTS(TEST(a_type_joins_its_own_constraint_once),
                   TEST(the_list_has_the_ops_that_lower_and_no_others));
}
